import type { Interval } from "@/lib/core/state/meter";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";

/** With no sweep for this long, the machine was asleep or the database away, and no run could be heard. */
export const DOWNTIME_MS = 15_000;
/** A sleeping laptop wakes briefly many times a night. */
const KEPT = 200;

const uptimeOf = serverState("uptime", () => ({ sweptAt: -Infinity, downtimes: [] as Interval[] }));

/** When this process could not hear runs, oldest first. The first is all the time before it started. */
export function downtimesOf(ctx: Context): Interval[] {
  const { sweptAt, downtimes } = uptimeOf(ctx);
  const now = ctx.clock.now();
  return now - sweptAt > DOWNTIME_MS ? [...downtimes, { from: sweptAt, to: now }] : downtimes;
}

/** Called whenever a sweep has reached the database. Gives the time since when the server has been up without a break. */
export function noteAwake(ctx: Context): number {
  const uptime = uptimeOf(ctx);
  uptime.downtimes = downtimesOf(ctx).slice(-KEPT);
  uptime.sweptAt = ctx.clock.now();
  return uptime.downtimes.at(-1)?.to ?? 0;
}
