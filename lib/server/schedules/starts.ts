import { and, eq, gte, inArray, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { runLog, runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { ServerContext } from "@/lib/server/context/context";

const parents = alias(runs, "parent");

export interface Start {
  runId: string;
  at: number;
  /** When it ended without success, if it did. */
  failedAt: number | null;
}

/** A job that always gives the same key reopens one run. A `run.started` with no end before it only updates fields. */
async function restartsOf(ctx: ServerContext, runIds: string[]): Promise<Start[]> {
  const marks = await ctx.db
    .select({ runId: runLog.runId, at: runLog.at, type: runLog.type, outcome: sql`${runLog.body} ->> 'outcome'` })
    .from(runLog)
    .where(and(amongIds(runLog.runId, runIds), inArray(runLog.type, ["run.started", "run.finished", "run.closed"])))
    .orderBy(runLog.runId, runLog.at, runLog.seq, runLog.n);
  return marks.flatMap(({ runId, at, type }, index) => {
    const before = marks[index - 1];
    if (type !== "run.started" || before?.runId !== runId || before.type === "run.started") return [];
    const end = marks.find((mark, place) => place > index && mark.runId === runId && mark.type !== "run.started");
    return [{ runId, at, failedAt: end && end.outcome !== "succeeded" ? end.at : null }];
  });
}

/** The task's starts since a moment, oldest first. A run's own attempts and imported runs are not starts. */
export async function startsSince(
  ctx: ServerContext,
  of: { projectId: string; task: string },
  since: Date,
): Promise<Start[]> {
  const rows = await ctx.db
    .select({ runId: runs.id, summary: runs.summary })
    .from(runs)
    .leftJoin(parents, eq(parents.id, runs.parentId))
    .where(
      and(
        eq(runs.projectId, of.projectId),
        eq(runs.watched, true),
        gte(runs.activeAt, since),
        sql`${runs.summary} ->> 'task' = ${of.task} and ${parents.summary} ->> 'task' is distinct from ${of.task}`,
      ),
    );
  const firsts = rows.map(({ runId, summary }) => ({
    runId,
    at: Date.parse(summary?.startedAt ?? ""),
    failedAt: summary?.finishedAt && summary.outcome !== "succeeded" ? Date.parse(summary.finishedAt) : null,
  }));
  const older = firsts.filter(({ at }) => at < since.getTime()).map(({ runId }) => runId);
  return [...firsts, ...(await restartsOf(ctx, older))]
    .filter(({ at }) => at >= since.getTime())
    .sort((a, b) => a.at - b.at);
}

/** A run that had failed before the next began was retried, not doubled. */
export const withoutRetried = (starts: Start[]) =>
  starts.filter(({ failedAt }, index) => failedAt === null || failedAt > (starts[index + 1]?.at ?? -Infinity));
