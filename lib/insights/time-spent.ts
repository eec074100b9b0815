import type { SQL } from "drizzle-orm";
import { db } from "@/db/database";
import { newTimeMemory, type TimePart, totalTime } from "@/lib/diagnosis/time";
import type { TimeSpent } from "@/lib/protocol/runs";
import { type RunSpan, timeSpansBetween } from "@/lib/runs/time-spans";
import { groupBy } from "./group-by";
import { linesOf } from "./lines";
import { oneAtATime } from "./one-at-a-time";

export interface Period {
  from: Date;
  to: Date;
  /** Chooses among `runs`. */
  where: SQL | undefined;
}

/** A parent looks busy while its child is held up, and a child that has had its say only looks as if it waited. */
const PRECEDENCE: TimePart[] = ["loopingMs", "blockedMs", "workingMs", "waitingMs", "idleMs", "unknownMs"];
const rankOf = ({ part, cause }: RunSpan) => (cause === "request" ? -1 : PRECEDENCE.indexOf(part));

/** The period's time, in which a run and all its descendants have one clock between them. */
export async function spansOf({ from, to, where }: Period): Promise<RunSpan[]> {
  const spans = await timeSpansBetween(from, to, where);
  const lines = await linesOf(
    db(),
    spans.map(({ runId }) => runId),
  );
  const ranked = spans.map((span) => ({ ...span, rank: rankOf(span) }));
  return [...groupBy(ranked, ({ runId }) => lines.get(runId)?.at(-1) ?? runId).values()].flatMap(oneAtATime);
}

export function timeWithin(spans: RunSpan[], from = -Infinity, to = Infinity): TimeSpent {
  const { parts } = newTimeMemory();
  for (const span of spans) parts[span.part] += Math.max(0, Math.min(to, span.to) - Math.max(from, span.from));
  return totalTime(parts);
}

/** By the server's calendar days, or by hours in a period of one day. The first and last are cut short. */
export function bucketsOf(spans: RunSpan[], period: Period, unit: "day" | "hour") {
  const buckets: { from: string; time: TimeSpent }[] = [];
  for (let from = period.from; from < period.to; ) {
    const intoHour = (from.getMinutes() * 60 + from.getSeconds()) * 1000 + from.getMilliseconds();
    const to = unit === "day" ? new Date(from).setHours(24, 0, 0, 0) : from.getTime() - intoHour + 3_600_000;
    buckets.push({ from: from.toISOString(), time: timeWithin(spans, from.getTime(), to) });
    from = new Date(to);
  }
  return buckets;
}
