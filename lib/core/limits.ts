import type { RunLimits } from "@/lib/protocol/events";
import type { LimitsChange } from "@/lib/protocol/projects";
import { formatDuration, plural } from "@/lib/text/format";

export const MEASURES = ["iterations", "tokens", "costUsd", "minutes"] as const;
export type Measure = (typeof MEASURES)[number];

/** What a run and its descendants have used. Null where nothing is reported. */
export type Spent = Record<Measure, number | null>;

export const WARN_AT = 0.8;

/** What people chose for one run. */
export interface ChosenLimits {
  /** Null: they removed that limit. Absent: the project's applies. */
  limits: LimitsChange;
  /** What the run had reported for each of those, when they chose. */
  overruled: RunLimits;
}

export const NOTHING_CHOSEN: ChosenLimits = { limits: {}, overruled: {} };

/** How a run stands against its limits. The server writes it into the log whenever it changes. */
export interface LimitStanding {
  limits: RunLimits;
  near: Measure[];
  over: Measure[];
  /** Limits that cannot hold, since the harness does not report what they measure. */
  blind: Measure[];
  /** Set if the cost limit is among those for want of a price. */
  unpriced?: { unpricedModels: string[] };
}

/** A reported limit can only tighten a person's, unless the person has seen that very limit and raised it. */
export function effectiveLimits(defaults: RunLimits, reported: RunLimits, chosen: ChosenLimits): RunLimits {
  const limits: RunLimits = {};
  for (const measure of MEASURES) {
    const own = reported[measure] === chosen.overruled[measure] ? undefined : reported[measure];
    const set = chosen.limits[measure] === undefined ? defaults[measure] : chosen.limits[measure];
    const applying = [own, set].filter((limit): limit is number => Boolean(limit));
    if (applying.length > 0) limits[measure] = Math.min(...applying);
  }
  return limits;
}

/** Changes the limits that are given, and no other. */
export function withChange(chosen: ChosenLimits, change: LimitsChange, reported: RunLimits): ChosenLimits {
  const [limits, overruled] = [{ ...chosen.limits }, { ...chosen.overruled }];
  for (const measure of MEASURES) {
    if (change[measure] === undefined) continue;
    limits[measure] = change[measure];
    overruled[measure] = reported[measure];
  }
  return { limits, overruled };
}

/** The choice that leaves a run with just `limits`. A kind of limit that the project gains afterwards still applies. */
export function replacing(defaults: RunLimits, limits: RunLimits, reported: RunLimits): ChosenLimits {
  const removed = MEASURES.filter((measure) => defaults[measure] !== undefined).map((measure) => [measure, null]);
  return { limits: { ...Object.fromEntries(removed), ...limits }, overruled: reported };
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
