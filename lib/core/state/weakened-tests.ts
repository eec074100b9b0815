// What weakened tests mean for the checks' results, so that one change is told once and never as a repair.

import type { Verdict } from "@/lib/protocol/runs";
import { changesTest } from "../changes/failures";
import type { Check, ProgressMemory, Track } from "../progress/state";
import type { RunState } from "./run-state";
import { isDismissed, type Weakened } from "./weakening";

/** Whether every test that the check has lost is a failing one that these changes skip or delete. */
export function explainsDrop(found: Weakened[], { expected, ran, unseen = [] }: Check): boolean {
  const removals = found
    .flatMap(({ suspects }) => suspects)
    .filter(({ kind }) => ["skipped", "deleted"].includes(kind));
  const removed = unseen.filter((name) => removals.some((suspect) => changesTest(suspect, name)));
  return removed.length > 0 && removed.length >= (expected ?? 0) - (ran ?? 0);
}

/** The run's progress, in which tests that a person has agreed to lose no longer count against a pass. */
export function acceptedProgress({ progress, weakening, dismissed }: RunState): ProgressMemory {
  const accepted = weakening.found.filter((one) => isDismissed(one, dismissed));
  if (accepted.length === 0) return progress;
  const accept = <T extends Track>(track: T): T => ({
    ...track,
    checks: track.checks.map((check) => (explainsDrop(accepted, check) ? { ...check, droppedAfter: null } : check)),
  });
  return { ...progress, reported: progress.reported.map(accept), derived: progress.derived.map(accept) };
}

/** A test that stopped failing because it was weakened has not been fixed. */
export function withoutFalseFixes(found: Weakened[], verdict: Verdict): Verdict {
  const suspects = found.flatMap(({ suspects }) => suspects).filter(({ kind }) => kind !== "focused");
  const isFixed = (name: string) => !suspects.some((suspect) => changesTest(suspect, name));
  return { ...verdict, checks: verdict.checks.map((check) => ({ ...check, fixed: check.fixed.filter(isFixed) })) };
}
