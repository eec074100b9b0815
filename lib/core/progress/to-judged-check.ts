import type { CheckResult } from "@/lib/protocol/events";
import type { JudgedCheck } from "@/lib/protocol/runs";
import { type Change, totalOf } from "./apply-results";
import { isUncounted, type Result } from "./state";

const NAMES_SHOWN = 100;

const notIn = (names: string[], others: string[]) => {
  const known = new Set(others);
  return names.filter((name) => !known.has(name)).slice(0, NAMES_SHOWN);
};

/** Tests were left out, and the counts do not say which. */
const leavesOut = (now: Result, before: Result) =>
  (now.skipped ?? 0) > (before.skipped ?? 0) || (now.ok && now.ran !== null && now.ran < (before.ran ?? 0));

/** A name counts as fixed or broken only against a full list: one that was cut off or hidden is neither. */
export function toJudgedCheck({ now, before }: Change, given: CheckResult | undefined): JudgedCheck {
  const hidesOthers = before && ((now.blocked && !before.blocked) || leavesOut(now, before));
  const showsMore = before?.blocked && !now.blocked;
  const total = totalOf(now);
  const newTests = total === undefined ? 0 : total - (before?.firstTotal ?? total);
  return {
    name: now.name,
    ok: now.ok,
    empty: now.empty,
    ...(isUncounted(now) && { uncounted: true }),
    passed: now.passed,
    failed: now.counted ? now.failures : null,
    skipped: now.skipped,
    ...(typeof given?.flaky === "number" && given.flaky > 0 && { flaky: given.flaky }),
    failing: now.failing.slice(0, NAMES_SHOWN),
    fixed: before && now.complete && !now.empty && !hidesOthers ? notIn(before.failing, now.failing) : [],
    broke: before?.complete && !showsMore ? notIn(now.failing, before.failing) : [],
    ...(newTests !== 0 && { newTests }),
    output: given?.output ?? null,
    durationMs: given?.durationMs ?? null,
  };
}
