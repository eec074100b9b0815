import type { RunLimits } from "@/lib/protocol/events";
import { formatDuration, plural } from "@/lib/protocol/text";

export const MEASURES = ["iterations", "tokens", "costUsd", "minutes"] as const;
export type Measure = (typeof MEASURES)[number];

/** What a run and its descendants have used. Null where nothing is reported. */
export type Spent = Record<Measure, number | null>;

export const WARN_AT = 0.8;

/** A person's limits for one run, and the reported ones that they chose to go past. */
export interface SetLimits {
  limits: RunLimits;
  overruled: RunLimits;
}

/** How a run stands against its limits. The server writes it into the log whenever it changes. */
export interface LimitStanding {
  limits: RunLimits;
  near: Measure[];
  over: Measure[];
  /** Limits that cannot hold, since the harness does not report what they measure. */
  blind: Measure[];
}

/** A reported limit can only tighten a person's, unless the person has seen that very limit and raised it. */
export function effectiveLimits(reported: RunLimits, set: SetLimits): RunLimits {
  const limits: RunLimits = {};
  for (const measure of MEASURES) {
    const own = reported[measure] === set.overruled[measure] ? undefined : reported[measure];
    const applying = [own, set.limits[measure]].filter((limit): limit is number => Boolean(limit));
    if (applying.length > 0) limits[measure] = Math.min(...applying);
  }
  return limits;
}

export function standingOf(limits: RunLimits, spent: Spent): LimitStanding {
  const standing: LimitStanding = { limits, near: [], over: [], blind: [] };
  for (const measure of MEASURES) {
    const [limit, used] = [limits[measure], spent[measure]];
    if (limit === undefined) continue;
    if (used === null) standing.blind.push(measure);
    // The tenth iteration of ten may run.
    else if (measure === "iterations" ? used > limit : used >= limit) standing.over.push(measure);
    else if (used >= limit * WARN_AT) standing.near.push(measure);
  }
  return standing;
}

export const MEASURE_NAMES: Record<Measure, string> = {
  iterations: "iteration",
  tokens: "token",
  costUsd: "cost",
  minutes: "time",
};

export function formatAmount(measure: Measure, amount: number): string {
  switch (measure) {
    case "iterations":
      return plural(amount, "iteration");
    case "tokens":
      return plural(Math.round(amount), "token");
    case "costUsd":
      return `$${amount < 0.01 ? amount.toPrecision(1) : amount.toFixed(2).replace(/\.00$/, "")}`;
    case "minutes":
      return formatDuration(amount * 60_000);
  }
}
