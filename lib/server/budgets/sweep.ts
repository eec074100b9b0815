import { eq, isNotNull, or, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { budgets } from "@/db/schema/money";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { anyRow } from "@/db/sql";
import { type ServerContext, serverState } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { disagreesWithBudget } from "@/lib/server/runs/log/limit-state";
import type { FoldListener } from "@/lib/server/runs/log/write";
import { enforceBudget } from "./enforce";

/** Midnight falls on a full minute. This also finds what a server had noted before it died. */
const RECHECK_MS = 60_000;

/** What each project looked like when this process last added up its day. */
const lastChecks = serverState("budget checks", () => new Map<string, string>());

/** Adding up a day is left to the sweep, so that a budget costs ingest no statement. */
export const noteSpending: FoldListener = async (tx, folded) => {
  for (const { run, summary } of folded) {
    if (!summary || !run.projectSettings.budgetUsdPerDay) continue;
    const moved = summary.cost.usd !== (run.summary?.cost?.usd ?? null);
    // A run that is newly held may be the first that there is to ask about.
    if (moved || (run.overBudget && !run.limitState?.heldFor))
      tx.afterCommit(() => lastChecks(tx).delete(run.projectId));
  }
};

const hasBudget = sql`${projects.settings} ->> 'budgetUsdPerDay' is not null`;

export const anyBudget = () => sql`${anyRow(projects, hasBudget)} or ${anyRow(budgets)}`;

export async function sweepBudgets(ctx: ServerContext): Promise<void> {
  const holding = sql`coalesce(${budgets.holding}, false)`;
  const all = await ctx.db
    .select({
      id: projects.id,
      settings: projects.settings,
      standing: budgets,
      answer: requests.status,
      // A run that was locked when the hold began or ended has missed it.
      missed: sql<boolean>`exists (select from ${runs} where ${runs.projectId} = ${projects.id} and ${disagreesWithBudget(holding)})`,
    })
    .from(projects)
    .leftJoin(budgets, eq(budgets.projectId, projects.id))
    .leftJoin(requests, eq(requests.id, budgets.requestId))
    .where(or(hasBudget, isNotNull(budgets.projectId)));
  const checked = lastChecks(ctx);
  for (const { id, missed, ...facts } of all) {
    const stamp = JSON.stringify([facts, Math.floor(ctx.clock.now() / RECHECK_MS)]);
    if (!missed && checked.get(id) === stamp) continue;
    // Set first, so that what is spent meanwhile clears it again.
    checked.set(id, stamp);
    try {
      await transact(ctx, "main", (tx) => enforceBudget(tx, id));
    } catch (error) {
      checked.delete(id);
      throw error;
    }
  }
}
