import { and, lt, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";

/** The expiry of each of these requests that stayed open past it, as one does while the server is down. */
export async function missedExpiries(ctx: Context, ids: string[]): Promise<Map<string | undefined, number>> {
  if (ids.length === 0) return new Map();
  const { id, runId, expiresAt, closedAt } = requests;
  const missed = lt(expiresAt, sql`coalesce(${closedAt}, ${ctx.clock.sql()})`);
  const rows = await ctx.db
    .select({ id, expiresAt })
    .from(requests)
    .where(and(runInScope(ctx, runId), amongIds(id, [...new Set(ids)]), missed));
  return new Map(rows.map((row) => [row.id, row.expiresAt?.getTime() ?? Infinity]));
}
