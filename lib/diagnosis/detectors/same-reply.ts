import { clip } from "@/lib/protocol/text";
import { distinct, since } from "../steps/history";
import { ACKNOWLEDGED } from "../steps/output-lines";
import { code, type Detector, traced } from "../steps/trouble";

const WARNING = 6;
/** A shorter reply may be a plain answer, such as "200" for each of many links. */
const TELLING_LENGTH = 60;
const NEGATIVE = /\b(?:nothing(?! to )|cannot|can't|don't|again|please)\b/i;

/** Whatever the agent tries, it gets one reply, though not one that reads as an error. */
export const sameReply: Detector = ({ step, trace, recent, thresholds }) => {
  if (step.failure || step.writes || step.foundNothing || step.searches || trace.polls) return null;
  const spell = since(recent, (other) => other.result !== trace.result || other.excused === true);
  if (spell.length < WARNING || distinct(spell, (each) => each.call) < 3) return null;
  const reply = clip(step.output.trim(), 400).replace(/\s+/g, " ");
  // Each item of a batch is acknowledged in the same words.
  if (ACKNOWLEDGED.test(reply) || (reply.length < TELLING_LENGTH && !NEGATIVE.test(reply))) return null;
  return {
    signal: {
      reason: "repeating",
      cause: trace.result,
      level: spell.length >= thresholds.sameReplies ? "stuck" : "warning",
      summary: `${spell.length} calls in a row have had the same reply, whatever was asked: ${code(clip(reply, 120))}.`,
      quote: reply,
      layer: "loop",
      advice: "Mend the loop: the agent's actions have no effect. Tell it what the reply means, or what to do instead.",
      suggestedSteer: "Your calls all get the same reply. Read it, and find out why before you make another.",
      ...traced(spell, trace),
    },
    marks: [trace.pair],
    cures: [],
    fadesAfter: 2,
  };
};
