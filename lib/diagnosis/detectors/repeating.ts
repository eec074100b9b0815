import { adviceForError } from "../steps/advice";
import { since, type Trace } from "../steps/history";
import type { Step } from "../steps/step";
import { code, type Detector, type Scene, type Trouble, traced } from "../steps/trouble";

const WARNING = { failingRepeats: 3, repeats: 4, polls: 25 };

const NUDGES = 4;

/** A scroll or a key press is only acknowledged, so its reply does not show what it moved. */
const isNudge = ({ command, label, output }: Step) =>
  command === null && /scroll|press|swipe|next|arrow|page.?down/i.test(label) && output.length <= 80;

/** The same call with the same result, with nothing in between that could have changed the result. */
function repeatsOf({ trace, recent }: Scene): Trace[] {
  const breaksRun = (other: Trace) => {
    if (other.pair === trace.pair) return other.excused === true;
    if (other.call === trace.call || other.edited) return true;
    // Looking around does not mend a failing call, but running something new might.
    return other.times === 1 && !other.error && (!trace.error || other.kind !== "read");
  };
  return since(recent.slice(trace.error && !trace.polls ? -12 : 0), breaksRun).filter(
    (other) => other.pair === trace.pair,
  );
}

function wording(
  { step }: Scene,
  times: number,
): Pick<Trouble["signal"], "summary" | "layer" | "advice" | "suggestedSteer"> {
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
      layer: "harness",
      advice: "Mend the harness: check that the job is alive, and give the agent a way to wait that costs no steps.",
      suggestedSteer: `Stop polling with ${call}. Check that what you are waiting for is still running, then wait a minute or more between looks.`,
    };
  }
  return {
    summary: `${call} has been called ${times} times with the same result.`,
    layer: "loop",
    advice: "Mend the loop: the agent has this answer and is not using it. Give it the next step, or a narrower goal.",
    suggestedSteer: `You already have the result of ${call}, and it is not changing. Say what it tells you, then take a different step.`,
  };
}

export const repeating: Detector = (scene) => {
  const { step, trace, recent } = scene;
  if (trace.times < WARNING.failingRepeats) return null;
  const repeats = repeatsOf(scene);
  // Several calls taking turns are a cycle.
  const span = recent.length - recent.indexOf(repeats[0] ?? trace);
  if (!step.failure && !trace.polls && repeats.length * 3 < span * 2) return null;

  // A run of repeats that fills the memory goes back further than the memory does.
  const times = span > recent.length - 8 && recent.length > WARNING.polls ? trace.times : repeats.length;
  const sort = trace.polls ? "polls" : step.failure ? "failingRepeats" : "repeats";
  const patience = !step.failure && !trace.polls && isNudge(step) ? NUDGES : 1;
  if (repeats.length === 0 || times < WARNING[sort] * patience) return null;
  return {
    signal: {
      reason: "repeating",
      cause: trace.pair,
      level: times >= scene.thresholds[sort] * patience ? "stuck" : "warning",
      ...wording(scene, times),
      quote: step.failure?.line || step.label,
      ...traced(repeats, trace),
    },
    marks: [trace.pair],
    cures: [trace.call],
    fadesAfter: 3,
  };
};
