import { and, type SQL, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import { reviewAt } from "@/lib/core/state/review";
import type { Placed } from "@/lib/present/triage";
import { NO_REVIEW } from "@/lib/protocol/reviews";
import type { Run } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { selectRuns } from "@/lib/server/runs/read";

/** For each condition, the ids of the most recently active runs that meet it; and all those runs, in that order. */
export async function readRunLists(ctx: Context, conditions: (SQL | undefined)[], limit: number) {
  const selects = conditions.map(
    (where, list) => sql`(
      select ${list}::int as list, ${runs.id} as id from ${runs} where ${and(projectInScope(ctx, runs.projectId), where)}
      order by ${runs.activeAt} desc, ${runs.id} desc limit ${limit}::int)`,
  );
  const rows = await rowsOf<{ list: number; id: string }>(ctx.db, sql.join(selects, sql` union all `));
  const lists = conditions.map((_, list) => rows.flatMap((row) => (row.list === list ? row.id : [])));
  const ids = lists.flat();
  const found = await selectRuns(ctx, { where: amongIds(runs.id, ids), limit: ids.length, openFindingsOnly: true });
  const read = new Map(found.map(({ run }) => [run.id, run]));
  const ordered = ids.flatMap((id) => read.get(id) ?? []);
  return { lists, byId: new Map(ordered.map((run) => [run.id, run])) };
}

/** Enough to count the runs of a list that is too long to show. */
export async function readPlaced(ctx: Context, where: SQL | undefined): Promise<Placed[]> {
  // Each `->` parses the whole summary. Work that was sent back has a list of its own.
  const isAtWork = sql`${runs.state} = 'working' and ${runs.readyAt} is null`;
  const rows = await ctx.db
    .select({
      id: runs.id,
      parentId: runs.parentId,
      state: runs.state,
      idle: sql<Run["idle"]>`case when not (${isAtWork}) then ${runs.summary} -> 'idle' end`,
      review: sql<Run["review"] | null>`case when not (${isAtWork}) then ${runs.summary} -> 'review' end`,
    })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), where));
  return rows.map((row) => ({ ...row, review: reviewAt(row.review ?? NO_REVIEW, ctx.clock.now()) }));
}
