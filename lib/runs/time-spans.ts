import { and, eq, gt, lt, ne, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { runs, timeSpans } from "@/db/schema/runs";
import type { RunSummary } from "@/lib/diagnosis/summary";
import type { TimeSpan } from "@/lib/diagnosis/time";

export type RunSpan = TimeSpan & { runId: string; parentId: string | null };

/**
 * How runs spent the time between two moments, cut to fit, with the stretches that are still under way. `where`
 * chooses among `runs`. A run's spans never overlap one another; a child's do overlap its parent's.
 */
export async function timeSpansBetween(from: Date, to: Date, where?: SQL): Promise<RunSpan[]> {
  const ended = await db()
    .select({ span: timeSpans, parentId: runs.parentId })
    .from(timeSpans)
    .innerJoin(runs, eq(runs.id, timeSpans.runId))
    .where(and(gt(timeSpans.endedAt, from), lt(timeSpans.startedAt, to), where));
  const latest = await db()
    .select({
      runId: runs.id,
      parentId: runs.parentId,
      span: runs.openSpan,
      accruing: sql<RunSummary["accruing"]>`${runs.summary} -> 'accruing'`,
    })
    .from(runs)
    .where(and(or(gt(runs.activeAt, from), ne(runs.state, "finished")), where));
  const spans: RunSpan[] = [
    ...ended.map(({ parentId, span: { runId, part, cause, requestId, startedAt, endedAt } }) => ({
      runId,
      parentId,
      part,
      cause: cause ?? undefined,
      request: requestId ?? undefined,
      from: startedAt.getTime(),
      to: endedAt.getTime(),
    })),
    ...latest.flatMap(({ span, accruing, ...run }) => [
      ...(span ? [{ ...run, ...span }] : []),
      ...(accruing ? [{ ...run, ...accruing, to: Date.now() }] : []),
    ]),
  ];
  return spans
    .map((span) => ({ ...span, from: Math.max(span.from, from.getTime()), to: Math.min(span.to, to.getTime()) }))
    .filter((span) => span.from < span.to);
}
