import { clip } from "@/lib/text/format";
import { type Attempt, countOf, distinct, since } from "../steps/attempt";
import { ACKNOWLEDGED } from "../steps/output-lines";
import type { Step } from "../steps/step";
import { adviceForError } from "./advice";
import { defineDetector } from "./detector";
import { code, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = { failingRepeats: 4, repeats: 5, passes: 11, keystrokes: 20, polls: 60, sameReplies: 9 };

/** A scroll or a key press is only acknowledged, so its reply does not show what it moved. */
const isKeystroke = ({ command, label, output }: Step) =>
  command === null && /scroll|press|swipe|next|arrow|page.?down/i.test(label) && output.length <= 80;

function sortOf(step: Step, attempt: Attempt): keyof typeof STUCK {
  if (attempt.polls) return "polls";
  if (attempt.error) return "failingRepeats";
  // A suite is run five or ten times over to show that it is not flaky.
  if (attempt.passedSuite) return "passes";
  return isKeystroke(step) ? "keystrokes" : "repeats";
}

function wording(step: Step, times: number) {
  const call = code(step.label);
  if (step.failure) {
    const error = step.failure.line ? ` with ${code(step.failure.line)}` : "";
    return {
      summary: `${call} has failed ${times} times${error}, with nothing changed in between.`,
      ...adviceForError(step),
      suggestedSteer: `Stop retrying ${call}: it fails the same way each time. Deal with the cause or take another route, and tell me if you cannot.`,
    };
  }
  if (step.waiting) {
    return {
      summary: `${call} has been polled ${times} times, seconds apart, with nothing new.`,
      layer: "harness" as const,
      advice: "Mend the harness: check that the job is alive, and give the agent a way to wait that costs no steps.",
      suggestedSteer: `Stop polling with ${call}. Check that what you are waiting for is still running, then wait a minute or more between looks.`,
    };
  }
  return {
    summary: `${call} has been called ${times} times with the same result.`,
    layer: "loop" as const,
    advice: "Mend the loop: the agent has this answer and is not using it. Give it the next step, or a narrower goal.",
    suggestedSteer: `You already have the result of ${call}, and it is not changing. Say what it tells you, then take a different step.`,
  };
}

/** One call gives one result, with nothing in between that could have changed it. */
const sameCall: StepRule<typeof STUCK> = ({ step, attempt, recent }, stuck) => {
  if (attempt.repeats < stuck[sortOf(step, attempt)]) return null;
  const repeats = recent.filter(({ call }) => call === attempt.call).slice(-attempt.repeats);
  return {
    ...shownBy(repeats, attempt, `${attempt.call} ${attempt.result}`, { endsWith: "call", patience: 3 }),
    ...wording(step, attempt.repeats),
    quote: step.failure?.line || step.label,
  };
};

/** Different calls get one reply, which is neither an error nor an acknowledgement. */
const sameReply: StepRule<typeof STUCK> = ({ step, attempt, recent }, stuck) => {
  if (attempt.error || attempt.foundNothing || attempt.polls || step.writes || step.searches) return null;
  const stretch = since(recent, (other) => other.result !== attempt.result || other.excused);
  if (countOf(stretch) < stuck.sameReplies || distinct(stretch, ({ call }) => call) < 3) return null;
  const reply = clip(step.output.trim(), 400).replace(/\s+/g, " ");
  // A short reply may be a plain answer, such as "200" for each of many links.
  const isAnswer = reply.length < 60 && !/\b(?:nothing(?! to )|cannot|can't|don't|again|please)\b/i.test(reply);
  if (isAnswer || ACKNOWLEDGED.test(reply)) return null;
  return {
    ...shownBy(stretch, attempt, attempt.result, { patience: 3 }),
    summary: `${stretch.length} calls in a row have had the same reply, whatever was asked: ${code(clip(reply, 120))}.`,
    quote: reply,
    layer: "loop",
    advice: "Mend the loop: the agent's actions have no effect. Tell it what the reply means, or what to do instead.",
    suggestedSteer: "Your calls all get the same reply. Read it, and find out why before you make another.",
  };
};

export const repeating = defineDetector({
  reason: "repeating",
  label: "Repeated a step",
  looping: true,
  thresholds: STUCK,
  detect: stepRules(sameCall, sameReply),
});
