import { formatDuration, plural } from "@/lib/protocol/text";
import { adviceForFailure } from "../steps/advice";
import { distinct } from "../steps/history";
import type { Outcome } from "../steps/outcomes";
import type { Failure, Step } from "../steps/step";
import { code, type Detector } from "../steps/trouble";

const WARNING = 3;

function sentence(step: Step, failure: Failure, outcome: Outcome): string {
  const others = (failure.count ?? 1) - 1;
  const subject = failure.test
    ? `The test ${code(failure.test)} ${others > 0 ? `and ${plural(others, "other")} have` : "has"}`
    : `${code(step.label)} has`;
  const elapsed = step.moment.at - outcome.since.at;
  const span = elapsed >= 60_000 ? `, for ${formatDuration(elapsed)}` : "";
  const relapses = outcome.relapses > 1 ? `, coming back ${outcome.relapses} times` : "";
  const error = failure.test || !failure.line ? "" : `: ${code(failure.line)}`;
  const tries = outcome.edits >= outcome.attempts ? plural(outcome.edits, "edit") : plural(outcome.attempts, "attempt");
  const how = failure.line ? "the same way" : "again";
  return `${subject} failed ${how} after ${tries}${relapses}${span}${error}.`;
}

/** The agent keeps editing, and the same check keeps failing in the same way. */
export const sameFailure: Detector = ({ step, outcome, recent, thresholds }) => {
  const { failure } = step;
  if (!failure || !outcome) return null;
  const relapsing = outcome.relapses >= 2 && outcome.allAttempts >= thresholds.relapsingAttempts;
  if (outcome.attempts < WARNING && !relapsing) return null;

  // A change that spans several files fails until the last of them is in, and is no series of guesses.
  const edits = recent.filter((each) => each.edited).slice(-thresholds.blindAttempts);
  const spansFiles = distinct(edits, (each) => each.file) === thresholds.blindAttempts;
  const guessing = outcome.blindAttempts >= thresholds.blindAttempts && !spansFiles;
  const lasting = outcome.attempts >= thresholds.attempts || guessing;
  // With no output to compare, the failures may well be getting fewer.
  const stuck = failure.line !== "" && (relapsing || lasting);
  return {
    signal: {
      reason: "same_failure",
      cause: outcome.key,
      level: stuck ? "stuck" : "warning",
      summary: sentence(step, failure, outcome),
      quote: failure.line || step.label,
      ...adviceForFailure(failure),
      suggestedSteer: `Nothing that you tried has changed how ${code(failure.test ?? step.label)} fails. Stop, read the failure and the code that it runs, and state the cause before you change anything else.`,
      evidence: outcome.evidence,
      since: outcome.since,
    },
    marks: [outcome.key],
    cures: [],
    fadesAfter: 25,
  };
};

/** The failure changes with each edit, but only among old ones, or only in its words. */
export const inARut: Detector = ({ step, outcome, rut, thresholds }) => {
  const { failure } = step;
  if (!failure || !rut || rut.action !== outcome?.action) return null;
  const circles = rut.retreads >= thresholds.retreads;
  if (!circles && rut.sameTests < thresholds.sameTests) return null;
  const check = code(step.label);
  return {
    signal: {
      reason: "same_failure",
      cause: `rut ${rut.action}`,
      level: "stuck",
      summary: circles
        ? `${rut.retreads} attempts in a row at ${check} have only brought back earlier failures. The latest: ${code(failure.test ?? failure.line)}.`
        : `The test ${code(failure.test ?? step.label)} is still failing after ${rut.sameTests} attempts.`,
      quote: failure.line,
      ...adviceForFailure(failure),
      suggestedSteer: `Your edits only change how ${check} fails. List what you have tried and what each attempt showed, and state the cause before you edit again.`,
      evidence: rut.evidence,
      since: rut.since,
    },
    marks: [],
    cures: [],
    fadesAfter: 25,
    rut: rut.since.id,
  };
};
