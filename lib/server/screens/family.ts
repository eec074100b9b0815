import { and, desc, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Family } from "@/lib/present/run-parts";
import type { Run } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { descendantsOf } from "@/lib/server/runs/family";
import { selectRuns } from "@/lib/server/runs/read";
import { readUndelivered } from "./undelivered";

/** 0 for a run that needs someone, 1 for one that ended badly or is blocked, and 2 for the rest. */
const rank = sql<number>`case
  when ${runs.state} in ('stuck', 'waiting', 'paused') or ${runs.summary} -> 'idle' ->> 'reason' = 'needs_person' then 0
  when ${runs.summary} ->> 'outcome' in ('failed', 'gave_up')
    or ${runs.summary} -> 'idle' ->> 'reason' in ('resource_down', 'rate_limited') then 1
  else 2 end`;

/** At most `limit` of a run's descendants. Those in trouble are chosen first, and stand first among their siblings. */
export async function readFamily(ctx: Context<Person>, rootId: string, limit: number): Promise<Family> {
  const chosen = await ctx.db
    .select({ id: runs.id, rank, total: sql<number>`(count(*) over ())::int` })
    .from(runs)
    .where(
      and(
        projectInScope(ctx, runs.projectId),
        sql`${runs.id} in ${descendantsOf(rootId)} and ${runs.id} <> ${rootId}::uuid`,
      ),
    )
    .orderBy(rank, sql`${runs.state} = 'finished'`, desc(runs.activeAt))
    .limit(limit);
  if (chosen.length === 0) return { members: [], total: 0 };
  const ranks = new Map(chosen.map(({ id, rank }) => [id, rank]));
  const found = (await selectRuns(ctx, { where: amongIds(runs.id, [...ranks.keys()]), limit, openFindingsOnly: true }))
    .map(({ run }) => run)
    .sort((a, b) => (a.startedAt ?? "").localeCompare(b.startedAt ?? "") || a.id.localeCompare(b.id));
  const worstIn = (branch: Family["members"]) => Math.min(...branch.map(({ run }) => ranks.get(run.id) ?? 0));
  const childrenOf = ({ id }: Run) => found.filter(({ parentId }) => parentId === id);
  const treeOf = (siblings: Run[], depth: number): Family["members"] =>
    siblings
      .map((run) => [{ run, depth }, ...treeOf(childrenOf(run), depth + 1)])
      .sort((a, b) => worstIn(a) - worstIn(b))
      .flat();
  const tops = found.filter(({ parentId }) => !ranks.has(parentId ?? ""));
  const { heldUp } = await readUndelivered(ctx, found);
  return { members: treeOf(tops, 0), total: chosen[0]?.total ?? 0, heldUp };
}
