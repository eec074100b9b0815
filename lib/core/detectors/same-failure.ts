import { formatDuration, plural } from "@/lib/text/format";
import { type Attempt, afterChanges, distinct, getsPast, oldResults, since, sinceSuiteGrew } from "../steps/attempt";
import type { Failure } from "../steps/step";
import { adviceForFailure } from "./advice";
import { defineDetector } from "./detector";
import { code, type Latest, type StepRule, shownBy, stepRules } from "./step-rules";

/** docs/evaluation.md has the evidence for these counts: run the evaluation after changing one. */
const STUCK = {
  attempts: 6,
  blindAttempts: 3,
  studiedAttempts: 7,
  returns: 6,
  sameTests: 8,
  oldFailures: 5,
};

function wording({ step }: Latest, failure: Failure, how: string) {
  const others = (failure.count ?? 1) - 1;
  const subject = failure.test
    ? `The test ${code(failure.test)} ${others > 0 ? `and ${plural(others, "other")} have` : "has"}`
    : `${code(step.label)} has`;
  return {
    summary: `${subject} ${how}${failure.test || !failure.line ? "" : `: ${code(failure.line)}`}.`,
    quote: failure.line || step.label,
    ...adviceForFailure(failure),
    suggestedSteer: `Nothing that you tried has got ${code(failure.test ?? step.label)} to pass. Stop, read the failure and the code that it runs, and state the cause before you change anything else.`,
  };
}

/** One failure outlasts change after change, with no pass and no smaller failure in between. */
const lasting: StepRule<typeof STUCK> = (latest, stuck) => {
  const { step, attempt, recent, memory } = latest;
  if (!step.failure || !attempt.ran) return null;
  const stretch = since(sinceSuiteGrew(memory.attempts), (other) => getsPast(other, attempt));
  const isSame = (other: Attempt) => other.result === attempt.result;
  const tries = afterChanges(stretch, isSame).length;
  // A change across several files fails until the last of them is in, and is no series of guesses.
  const edits = recent.filter(({ edited }) => edited).slice(-stuck.blindAttempts);
  const guesses = !memory.looksAround && distinct(edits, ({ file }) => file) < stuck.blindAttempts;
  const hits = stretch.filter(isSame);
  // An agent that finds out more between its attempts is often about to get past it.
  const studies = attempt.learnt - (hits[0] ?? attempt).learnt > tries;
  if (tries < (guesses ? stuck.blindAttempts : studies ? stuck.studiedAttempts : stuck.attempts)) return null;

  const elapsed = attempt.ref.at - (hits[0] ?? attempt).ref.at;
  const span = elapsed >= 60_000 ? `, for ${formatDuration(elapsed)}` : "";
  const how = `failed ${step.failure.line ? "the same way" : "again"} after ${tries} changes${span}`;
  return {
    ...shownBy(hits, attempt, attempt.result, { endsWith: "check", patience: 25 }),
    ...wording(latest, step.failure, how),
    // With no output to compare, the failures may well be getting fewer.
    level: step.failure.line ? "stuck" : "warning",
  };
};

/** One failure keeps coming back, whatever the check says in between. */
const returning: StepRule<typeof STUCK> = (latest, stuck) => {
  const { step, attempt, memory } = latest;
  if (!step.failure?.line || !attempt.ran) return null;
  const hits = afterChanges(sinceSuiteGrew(memory.attempts), (other) => other.result === attempt.result);
  const wentAway = since(memory.attempts, (other) => other === hits[0]).some(
    (other) => other.action === attempt.action && getsPast(other, attempt),
  );
  if (hits.length < stuck.returns || !wentAway) return null;
  return {
    ...shownBy(hits, attempt, attempt.result, { patience: 8 }),
    ...wording(latest, step.failure, `come back to the same failure after ${hits.length} changes`),
  };
};

/** Changes only swap one old failure for another, or leave the same tests failing in other words. */
const shifting: StepRule<typeof STUCK> = (latest, stuck) => {
  const { step, attempt, memory } = latest;
  if (!step.failure?.line || !attempt.ran) return null;
  const tries = afterChanges(memory.attempts, (other) => other.action === attempt.action);
  const old = since(oldResults(memory.attempts, attempt), ({ error }) => !error);
  const sameTests = since(tries, (other) => !other.tests || other.tests !== attempt.tests);
  const takeTurns = old.length >= stuck.oldFailures && distinct(old, ({ result }) => result) > 1;
  const hits = takeTurns ? old : sameTests.length >= stuck.sameTests ? sameTests : [];
  if (hits.at(-1) !== attempt) return null;
  return {
    ...shownBy(hits, attempt, attempt.action, { endsWith: "call", patience: 25 }),
    ...wording(latest, step.failure, `failed after ${hits.length} changes in a row, and is no nearer to passing`),
  };
};

export const sameFailure = defineDetector({
  reason: "same_failure",
  label: "Same failure",
  looping: true,
  thresholds: STUCK,
  detect: stepRules(lasting, returning, shifting),
});
