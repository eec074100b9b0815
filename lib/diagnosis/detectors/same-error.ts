import { adviceForError } from "../steps/advice";
import { distinct, since, type Trace } from "../steps/history";
import { EXCEPTION } from "../steps/output-lines";
import { code, type Detector, traced } from "../steps/trouble";

const WINDOW = 16;
const WARNING = 4;
const BATCH = 8;

/** One error, whatever the arguments, with no success of the same kind in between. */
export const sameError: Detector = ({ step, trace, recent, thresholds }) => {
  const { failure } = step;
  if (!failure?.line || trace.excused || (trace.polls && trace.times > 1)) return null;

  const window = recent.slice(-WINDOW);
  const programs = new Set(window.filter((other) => other.error === trace.error).map((other) => other.program));
  // A check that fails again after an edit is same_failure's to judge.
  const breaksRun = (other: Trace) =>
    (!other.error && programs.has(other.program)) || (other.edited === true && (failure.isCheck || !other.error));
  // An agent that acts by writing programs prints and probes between its attempts, and that is no recovery.
  const crashes = since(window, (other) => other.edited === true).filter((other) => other.result === trace.result);
  const keepsCrashing = step.kind === "run" && EXCEPTION.test(failure.line) && crashes.length > thresholds.errors;
  const hits = keepsCrashing ? crashes : since(window, breaksRun).filter((other) => other.error === trace.error);
  const calls = distinct(hits, (hit) => hit.call);
  if (calls < 2 && step.kind !== "edit") return null;

  const inARow = since(window, (other) => other.error !== trace.error).length;
  // Dead links and missing files are part of any search, as long as other steps are getting somewhere.
  const gains = window.slice(window.indexOf(hits[0] ?? trace)).filter((other) => other.news && !other.error);
  if (step.kind !== "edit" && !keepsCrashing && gains.length * 2 > hits.length) return null;
  // Calls for several files are often made at once, before the agent has seen the first error.
  const isBatch =
    step.command === null && hits.every((hit) => hit.file) && distinct(hits, (hit) => hit.file) === hits.length;
  const stuck = isBatch
    ? hits.length >= BATCH
    : hits.length >= thresholds.errors || (step.kind === "edit" && inARow >= thresholds.refusedEditsInARow);
  if (!stuck && hits.length < WARNING) return null;
  const noun = step.kind === "edit" ? "edits" : step.command === null ? "calls" : "commands";
  return {
    signal: {
      reason: "same_error",
      cause: failure.gist,
      level: stuck ? "stuck" : "warning",
      summary: `${hits.length} ${noun} have failed with ${code(failure.line)}, the latest being ${code(step.label)}.`,
      quote: failure.line,
      ...adviceForError(step),
      suggestedSteer: `Your ${noun} keep failing with ${code(failure.line)}, whatever the arguments. Find the cause before you try another, and tell me if it is out of your hands.`,
      ...traced(hits, trace),
    },
    marks: [failure.gist],
    cures: keepsCrashing ? [] : [...programs],
    fadesAfter: step.kind === "edit" ? 8 : 3,
  };
};
