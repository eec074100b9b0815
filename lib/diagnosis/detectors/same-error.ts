import { adviceForError } from "../steps/advice";
import { distinct, since, type Trace } from "../steps/history";
import { code, type Detector, traced } from "../steps/trouble";

const WINDOW = 16;
const WARNING = 4;

/** One error, whatever the arguments, with no success of the same kind in between. */
export const sameError: Detector = ({ step, trace, recent, thresholds }) => {
  const { failure } = step;
  if (!failure?.line || trace.excused || (trace.polls && trace.times > 1)) return null;

  const window = recent.slice(-WINDOW);
  const programs = new Set(window.filter((other) => other.error === trace.error).map((other) => other.program));
  // A check that fails again after an edit is same_failure's to judge.
  const breaksRun = (other: Trace) =>
    (!other.error && programs.has(other.program)) || (other.edited === true && (failure.isCheck || !other.error));
  const hits = since(window, breaksRun).filter((other) => other.error === trace.error);
  const calls = distinct(hits, (hit) => hit.call);
  if (calls < 2 && step.kind !== "edit") return null;

  const inARow = since(window, (other) => other.error !== trace.error).length;
  // Dead links and missing files are part of any search, as long as other steps are getting somewhere.
  const gains = window.slice(window.indexOf(hits[0] ?? trace)).filter((other) => other.news && !other.error);
  if (step.kind !== "edit" && gains.length * 2 > hits.length) return null;
  const stuck = hits.length >= thresholds.errors || (step.kind === "edit" && inARow >= thresholds.refusedEditsInARow);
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
    cures: [...programs],
    fadesAfter: step.kind === "edit" ? 8 : 3,
  };
};
