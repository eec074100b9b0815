import { and, desc, type SQL } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { selectDirectives } from "@/lib/server/directives/read";

/** The latest directives that match, newest first, each with its run's id. */
export async function latestDirectives(ctx: Context, where: SQL | undefined, limit: number) {
  const rows = await ctx.db
    .select({ id: directives.id, runId: directives.runId })
    .from(directives)
    .where(and(runInScope(ctx, directives.runId), where))
    .orderBy(desc(directives.number))
    .limit(limit);
  if (rows.length === 0) return [];
  const runIds = new Map(rows.map(({ id, runId }) => [id, runId]));
  const found = await selectDirectives(ctx, amongIds(directives.id, [...runIds.keys()]));
  return found.toReversed().map((directive) => ({ directive, runId: runIds.get(directive.id) }));
}
