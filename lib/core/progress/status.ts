import type { CheckStatus } from "@/lib/protocol/runs";
import { allTracks, isFailing, isValidPass, type ProgressMemory } from "./state";

/** Where the checks were last seen to stand, whoever ran them. Whether that still holds for the work is `verified`. */
export function statusOf(memory: ProgressMemory): CheckStatus {
  const { reported, derived, evicted, lost } = memory;
  const judged = reported.flatMap(({ checks }) => checks);
  if (judged.some(({ ok }) => !ok) || evicted.some(({ failures }) => failures > 0) || derived.some(isFailing)) {
    return "failing";
  }
  const checks = allTracks(memory).flatMap((track) => track.checks);
  if (checks.length === 0 && !memory.triedChecks) return "none";
  const isInDoubt =
    !judged.every(isValidPass) ||
    evicted.some(({ validPass }) => !validPass) ||
    lost.notPassed ||
    lost.agentFailure ||
    derived.some(({ lapsed, checks }) => lapsed || checks[0]?.droppedAfter || checks[0]?.wrong);
  return !isInDoubt && checks.some((check) => isValidPass(check) && !check.waived) ? "passing" : "unknown";
}
