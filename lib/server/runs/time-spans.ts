import { and, eq, gt, lt, ne, or, type SQL, sql } from "drizzle-orm";
import { runs, timeSpans } from "@/db/schema/runs";
import type { RunSummary } from "@/lib/core/fold/summary";
import type { TimeSpan } from "@/lib/core/state/time";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { missedExpiries } from "./missed-expiries";

export type RunSpan = TimeSpan & { runId: string; parentId: string | null };

/**
 * How runs spent the time between two moments, cut to fit, with the stretches that are still under way. `where`
 * chooses among `runs`. A run's spans never overlap one another; a child's do overlap its parent's.
 */
export async function timeSpansBetween(ctx: Context, from: Date, to: Date, where?: SQL): Promise<RunSpan[]> {
  const ended = await ctx.db
    .select({ span: timeSpans, parentId: runs.parentId })
    .from(timeSpans)
    .innerJoin(runs, eq(runs.id, timeSpans.runId))
    .where(and(projectInScope(ctx, runs.projectId), gt(timeSpans.endedAt, from), lt(timeSpans.startedAt, to), where));
  const latest = await ctx.db
    .select({
      runId: runs.id,
      parentId: runs.parentId,
      span: runs.openSpan,
      accruing: sql<RunSummary["accruing"]>`${runs.summary} -> 'accruing'`,
    })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), or(gt(runs.activeAt, from), ne(runs.state, "finished")), where));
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
      ...(accruing ? [{ ...run, ...accruing, to: ctx.clock.now() }] : []),
    ]),
  ];
  const expiries = await missedExpiries(
    ctx,
    spans.flatMap(({ request }) => request ?? []),
  );
  return spans
    .map((span) => ({
      ...span,
      from: Math.max(span.from, from.getTime()),
      to: Math.min(span.to, to.getTime(), expiries.get(span.request) ?? Infinity),
    }))
    .filter((span) => span.from < span.to);
}
