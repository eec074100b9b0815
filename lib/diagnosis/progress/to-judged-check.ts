import type { CheckResult } from "@/lib/protocol/events";
import type { JudgedCheck } from "@/lib/protocol/runs";
import type { Change } from "./apply-results";

const NAMES_SHOWN = 100;

const notIn = (names: string[], others: string[]) => {
  const known = new Set(others);
  return names.filter((name) => !known.has(name)).slice(0, NAMES_SHOWN);
};

/** A name counts as fixed or broken only against a full list: one that was cut off or hidden is neither. */
export function toJudgedCheck({ now, before }: Change, given: CheckResult | undefined): JudgedCheck {
  const hidesOthers = now.blocked && !before?.blocked;
  const showsMore = before?.blocked && !now.blocked;
  return {
    name: now.name,
    ok: now.ok,
    empty: now.empty,
    passed: now.passed,
    failed: now.counted ? now.failures : null,
    skipped: now.skipped,
    failing: now.failing.slice(0, NAMES_SHOWN),
    fixed: before && now.complete && !now.empty && !hidesOthers ? notIn(before.failing, now.failing) : [],
    broke: before?.complete && !showsMore ? notIn(now.failing, before.failing) : [],
    output: given?.output ?? null,
    durationMs: given?.durationMs ?? null,
  };
}
