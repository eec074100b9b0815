import { and, desc, type SQL, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Source } from "@/lib/protocol/events";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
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

/** The runs of which only traces or an import have come, so that nothing may be listening for directives. */
export async function unreachableAmong(ctx: Context, runIds: string[]): Promise<Set<string>> {
  if (runIds.length === 0) return new Set();
  const rows = await ctx.db
    .select({ id: runs.id, sources: sql<Source[] | null>`${runs.fold} -> 'sources'` })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), amongIds(runs.id, runIds)));
  return new Set(rows.filter(({ sources }) => sources?.length && !sources.includes("live")).map(({ id }) => id));
}
