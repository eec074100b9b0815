import type { EventRef } from "@/lib/core/log";
import { isAlike } from "./likeness";
import type { Step } from "./step";

/** An action, the state of the work, and a fingerprint of the result. Flags are left out when false, to keep it small. */
export interface Attempt {
  ref: EventRef;
  /** Its place among the run's attempts. The calls of one batch share it. */
  n: number;
  label: string;
  kind: Step["kind"];
  /** Digests of the action: the whole call, what it does, and its program or tool. */
  call: string;
  action: string;
  program: string;
  /** Digests of the file that it edits, and of what it searches for. */
  file?: string;
  query?: string;

  /** Equal for two attempts that were made on the same work. */
  work: number;
  edited?: true;
  /** It is the first thing run since something other than a test was edited. */
  triesFix?: true;

  result: string;
  /** The result says something by itself, unlike "ok" or any other acknowledgement. */
  telling?: true;
  /** Of its result or, for an edit, of the change: to match others that differ only a little. */
  sketch?: string;
  /** If it failed: digests of the error without its particulars and of the failing tests, and how many things fail. */
  error?: string;
  tests?: string;
  failures?: number;
  /** It ran the work, as opposed to looking at it or being refused. */
  ran?: true;
  passedSuite?: true;
  foundNothing?: true;
  polls?: true;
  /** It checks out another commit, as in a bisection. */
  visits?: true;

  /** There is a good reason to make it again: time has passed, a person asked, or another commit is checked out. */
  excused?: true;
  /** How many earlier attempts had told the agent the same. At 0, something new came of it. */
  seen: number;
  /** How many of the attempts so far, other than edits, have given something new. */
  learnt: number;
  /** Times in a row that this call has had this result, with nothing in between that could have changed it. */
  repeats: number;
}

/** The attempts after the last one that `ends` matches. */
export const since = (attempts: Attempt[], ends: (attempt: Attempt) => unknown): Attempt[] =>
  attempts.slice(attempts.findLastIndex(ends) + 1);

export const distinct = <T>(items: T[], key: (item: T) => unknown): number => new Set(items.map(key)).size;

/** The calls of one batch count once. */
export const countOf = (attempts: Attempt[]): number => distinct(attempts, ({ n }) => n);

/** Something new came of it, and it went well. */
export const gains = (attempt: Attempt): boolean => attempt.seen === 0 && !attempt.error && !attempt.foundNothing;

/** Whether two attempts tell the agent the same. */
export function tellsTheSame(a: Attempt, b: Attempt): boolean {
  if (a.error || b.error) return a.ran ? a.result === b.result : a.error === b.error;
  if (a.file !== b.file) return false;
  if (a.kind === "edit" ? a.call === b.call : a.result === b.result && (a.call === b.call || a.telling)) return true;
  return a.sketch !== undefined && b.sketch !== undefined && isAlike(a.sketch, b.sketch);
}

/** Whether a later attempt shows that a failure is over, or smaller. */
export function getsPast(later: Attempt, failed: Attempt): boolean {
  if (later.passedSuite && failed.failures !== undefined) return true;
  if (later.action !== failed.action) return false;
  return !later.error || (later.failures ?? Infinity) < (failed.failures ?? 0);
}

/** The attempts since a suite last passed with a new result, such as more tests: until then the work was getting on. */
export function sinceSuiteGrew(attempts: Attempt[]): Attempt[] {
  const passes = attempts.filter(({ passedSuite }) => passedSuite);
  const isFirstOf = (pass: Attempt) => passes.find(({ result }) => result === pass.result) === pass;
  const grew = passes.findLast(
    (pass, at) => isFirstOf(pass) && passes.slice(0, at).some(({ call }) => call === pass.call),
  );
  return since(attempts, (other) => other === grew);
}

/**
 * Those of the attempts that `matches` picks which followed a change: to the work or, between two goes at one failing
 * call, by a new command such as an install. The first failure of a test that was just written follows none.
 */
export function afterChanges(attempts: Attempt[], matches: (attempt: Attempt) => boolean): Attempt[] {
  const found: Attempt[] = [];
  let last: Attempt | undefined;
  let tweaked = false;
  for (const attempt of attempts) {
    if (!attempt.ran || attempt.excused) continue;
    if (!matches(attempt)) {
      tweaked ||= gains(attempt);
      continue;
    }
    const retried = tweaked && attempt.error !== undefined && attempt.call === last?.call;
    const changed = last ? attempt.work !== last.work || retried : attempt.triesFix;
    if (changed && attempt.n !== found.at(-1)?.n) found.push(attempt);
    [last, tweaked] = [attempt, false];
  }
  return found;
}

/** The latest goes at an action, as far back as each followed a change and only brought back an earlier result. */
export function oldResults(attempts: Attempt[], { action }: Attempt): Attempt[] {
  const tries = afterChanges(attempts, (other) => other.action === action);
  const old = since(tries, (one) => !tries.some((other) => other.n < one.n && other.result === one.result));
  return distinct(old, ({ result }) => result) > 1 ? old : [];
}
