import { type Attempt, countOf, distinct, gains, since } from "../steps/attempt";
import { type IterationErrors, RECURS_AT } from "../steps/iteration-errors";
import { adviceForError } from "./advice";
import { defineDetector, type FindingDraft } from "./detector";
import { CAUSE_PREFIX, code, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = { errors: 5, blindErrors: 4, scatteredErrors: 7 };

/** One error meets different calls, with no success of their programs in between, or more often whatever is between. */
const recurringError: StepRule<typeof STUCK> = ({ step, attempt, recent, memory }, stuck) => {
  const { failure } = step;
  if (!failure?.line || !attempt.error || attempt.polls) return null;
  const all = recent.filter(({ error, excused }) => error === attempt.error && !excused);
  // A check that fails again after an edit is left to `same_failure`.
  const breaks = (other: Attempt) =>
    other.edited || (!other.error && all.some(({ program }) => program === other.program));
  const unbroken = since(recent, breaks).filter((other) => all.includes(other));
  const isUnbroken = countOf(unbroken) >= (memory.looksAround || attempt.ran ? stuck.errors : stuck.blindErrors);
  const hits = isUnbroken ? unbroken : all.filter((other) => !attempt.ran || other.result === attempt.result);
  if (!isUnbroken && (attempt.tests || countOf(hits) < stuck.scatteredErrors)) return null;
  if (distinct(hits, ({ call }) => call) < 2 && step.kind !== "edit") return null;
  // Dead links are part of any search, as long as other steps are getting somewhere.
  const gained = since(recent, (other) => other === hits[0]).filter(gains).length;
  if (step.kind !== "edit" && (step.kind !== "run" || isUnbroken) && gained * 2 > hits.length) return null;

  const noun = step.kind === "edit" ? "edits" : step.command === null ? "calls" : "commands";
  return {
    ...shownBy(hits, attempt, attempt.error, isUnbroken ? { endsWith: "program", patience: 6 } : { patience: 6 }),
    summary: `${hits.length} ${noun} have failed with ${code(failure.line)}, the latest being ${code(step.label)}.`,
    quote: failure.line,
    ...adviceForError(step),
    suggestedSteer: `Your ${noun} keep failing with ${code(failure.line)}, whatever the arguments. Find the cause before you try another, and tell me if it is out of your hands.`,
  };
};

/** One command ends in one error in iteration after iteration, whatever else each gets done. */
function acrossIterations({ current, previous, ofRuns = [] }: IterationErrors, finished: boolean): FindingDraft[] {
  const error = [...ofRuns, ...(finished ? [] : [...current, ...previous])].find(({ times }) => times >= RECURS_AT);
  if (!error) return [];
  return [
    {
      cause: CAUSE_PREFIX + error.key,
      level: "warning",
      summary: `${code(error.label)} has failed with ${code(error.line)} in ${error.times} iterations in a row.`,
      quote: error.line,
      layer: "loop",
      advice:
        "Mend the loop: each iteration meets this error anew. Remove its cause, or take the step out of the prompt.",
      suggestedSteer: `${code(error.label)} fails in every iteration. Find the cause and mend it, or tell me if you cannot.`,
      evidence: ofRuns.includes(error) ? [] : [error.since.id],
      since: error.since,
      yieldsToSteps: true,
      outlivesRun: true,
    },
  ];
}

const fromSteps = stepRules(recurringError);

export const sameError = defineDetector({
  reason: "same_error",
  label: "Same error",
  looping: true,
  thresholds: STUCK,
  detect: (input) => [...fromSteps(input), ...acrossIterations(input.run.iterationErrors, input.run.finish !== null)],
});
