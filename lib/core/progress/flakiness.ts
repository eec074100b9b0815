import type { Check, Flakiness, Result } from "./state";

/** After this many results in a row with no flip, a check is trusted again. */
const STEADY_RESULTS = 4;

/** A check that could not start, or whose code did not compile, has changed with its environment. */
const wasJudged = (result: Result) => !result.unnamed && !result.missing && !result.blocked && !result.empty;

/** Counts how often a check's result has changed while the work has not. */
export function flakinessAfter(
  before: Check | undefined,
  now: Result & Pick<Check, "ref" | "work" | "judge" | "tree">,
) {
  const known = before?.flakiness;
  const isSameWork = now.work !== undefined && before?.work === now.work && before.judge === now.judge;
  const flipped = before && isSameWork && before.ok !== now.ok && wasJudged(before) && wasJudged(now);
  if (!flipped && !now.retried) {
    return known && known.steady + 1 < STEADY_RESULTS ? { ...known, steady: known.steady + 1 } : undefined;
  }
  const flips = (known?.flips ?? 0) + 1;
  const failing = flipped ? (now.ok ? before : now).failing : [];
  const flakiness: Flakiness = {
    flips,
    steady: 0,
    // Without a snapshot, one flip may be a change that was not seen.
    certain: flips > 1 || now.tree !== undefined || now.retried !== undefined,
    since: known?.since ?? (flipped ? before.ref : now.ref),
    latest: now.ref.id,
    test: failing[0] ?? null,
  };
  return flakiness;
}

export const isFlaky = (check: Check) => check.flakiness?.certain === true;
