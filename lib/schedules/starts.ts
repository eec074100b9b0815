import { and, eq, gte, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Db } from "@/db/database";
import { runs } from "@/db/schema/runs";

const parents = alias(runs, "parent");

export interface Start {
  runId: string;
  at: number;
  /** When it ended without success, if it did. */
  failedAt: number | null;
}

/** The task's runs that started since a moment, oldest first. A run's own attempts and imported runs are not starts. */
export async function startsSince(from: Db, of: { projectId: string; task: string }, since: Date): Promise<Start[]> {
  const rows = await from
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
  return rows
    .map(({ runId, summary }) => ({
      runId,
      at: Date.parse(summary?.startedAt ?? ""),
      failedAt: summary?.finishedAt && summary.outcome !== "succeeded" ? Date.parse(summary.finishedAt) : null,
    }))
    .filter(({ at }) => at >= since.getTime())
    .sort((a, b) => a.at - b.at);
}

/** A run that had failed before the next began was retried, not doubled. */
export const withoutRetried = (starts: Start[]) =>
  starts.filter(({ failedAt }, index) => failedAt === null || failedAt > (starts[index + 1]?.at ?? -Infinity));
