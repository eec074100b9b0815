import { groupBy } from "@/lib/values/group-by";
import type { Verdict } from "../protocol/runs";

/** The verdicts of one round, oldest first. There are several where each check is sent on its own. */
export type RoundVerdicts = [Verdict, ...Verdict[]];

export const roundsOf = (verdicts: Verdict[]): RoundVerdicts[] => [...groupBy(verdicts, ({ round }) => round).values()];

/** A round as one verdict, which passed only if all of its parts did. */
export function asOneVerdict(parts: RoundVerdicts): Verdict {
  return {
    ...(parts.at(-1) ?? parts[0]),
    ok: parts.every(({ ok }) => ok),
    checks: parts.flatMap(({ checks }) => checks),
    markedWrong: parts.find(({ markedWrong }) => markedWrong)?.markedWrong,
  };
}
