import { and, ne, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Cost, Run } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { descendantsOf } from "@/lib/server/runs/family";
import { costOfRuns } from "./cost-of-runs";
import { ownCostUsd, paidByParent } from "./rows";

/** What a run and all below it have cost, imports included. */
export async function familyCost(ctx: Context, { id, cost }: Run): Promise<Cost> {
  const isBelow = and(projectInScope(ctx, runs.projectId), sql`${runs.id} in ${descendantsOf(id)}`, ne(runs.id, id));
  const [below] = await rowsOf<Omit<Cost, "unpricedModels"> & { unpriced: (string[] | null)[] | null }>(
    ctx.db,
    sql`select ${costOfRuns},
          json_agg(${runs.summary} #> '{cost,unpricedModels}') filter (where not ${paidByParent}) as unpriced
        from ${runs} where ${isBelow}`,
  );
  if (!below) return cost;
  return {
    usd: below.usd === null ? cost.usd : below.usd + (cost.usd ?? 0),
    estimated: cost.estimated || below.estimated,
    partial: cost.partial || below.partial,
    unpricedModels: [...new Set([...cost.unpricedModels, ...(below.unpriced ?? []).flatMap((names) => names ?? [])])],
  };
}

export type RunWithShare = Run & { spentUsd: number | null };

/** Gives each run what it adds to the cost of its family, so that a sum over runs counts each dollar once. */
export async function withShares(ctx: Context, listed: Run[]): Promise<RunWithShare[]> {
  if (listed.length === 0) return [];
  const ids = listed.map(({ id }) => id);
  const rows = await rowsOf<{ id: string; usd: number | null }>(
    ctx.db,
    sql`select ${runs.id}, round((${ownCostUsd})::numeric, 10)::float8 as usd from ${runs}
        where ${projectInScope(ctx, runs.projectId)} and ${amongIds(runs.id, ids)}`,
  );
  const shares = new Map(rows.map(({ id, usd }) => [id, usd]));
  return listed.map((run) => ({ ...run, spentUsd: shares.get(run.id) ?? null }));
}
