import { and, eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { budgets } from "@/db/schema/money";
import { rowsOf } from "@/db/sql";
import type { BudgetToday } from "@/lib/present/cost";
import type { Cost } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { spendRows } from "@/lib/server/spend/rows";
import { dayAt } from "./day";

const WEEK_MS = 7 * 86_400_000;

export type SpentToday = Cost & { usd: number };

/** Imports are history, and count toward no budget. */
export async function spentSince(ctx: Context, projectId: string, from: Date): Promise<SpentToday> {
  const [row] = await rowsOf<{ usd: number | null; estimated: boolean | null; unpriced: (string | null)[] | null }>(
    ctx.db,
    sql`select sum(usd) as usd, bool_or(reported_usd is null and usd is not null) as estimated,
          json_agg(distinct model) filter (where usd is null) as unpriced
        from ${spendRows(ctx, { from, projectId })} as spent where source <> 'import'`,
  );
  return {
    usd: Number((row?.usd ?? 0).toFixed(8)),
    estimated: row?.estimated ?? false,
    partial: Boolean(row?.unpriced),
    unpricedModels: row?.unpriced?.filter((model) => model !== null) ?? [],
  };
}

/** Null if the project has no daily budget. */
export async function budgetToday(ctx: Context, project: string): Promise<BudgetToday | null> {
  const [found] = await ctx.db
    .select({ id: projects.id, settings: projects.settings, standing: budgets })
    .from(projects)
    .leftJoin(budgets, eq(budgets.projectId, projects.id))
    .where(and(projectInScope(ctx, projects.id), eq(projects.name, project)));
  if (!found?.settings.budgetUsdPerDay) return null;
  const { date, start } = dayAt(ctx.clock.now(), found.settings.budgetTimeZone);
  const standing = found.standing?.day === date ? found.standing : null;
  const spent = await spentSince(ctx, found.id, start);
  return { spent, raisedToUsd: standing?.raisedToUsd ?? null, holding: standing?.holding ?? false };
}

/** What the project has spent in the last week, which shows whether its models have prices. */
export async function spentLately(ctx: Context, project: string): Promise<SpentToday | null> {
  const [found] = await ctx.db
    .select({ id: projects.id })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), eq(projects.name, project)));
  return found ? spentSince(ctx, found.id, new Date(ctx.clock.now() - WEEK_MS)) : null;
}
