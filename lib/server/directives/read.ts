import { and, eq, type SQL } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Directive } from "@/lib/protocol/directives";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

/** The directives that match, oldest first. */
export async function selectDirectives(ctx: Context, where: SQL | undefined): Promise<Directive[]> {
  const rows = await ctx.db
    .select({ directive: directives, run: runs.key })
    .from(directives)
    .innerJoin(runs, eq(runs.id, directives.runId))
    .where(and(projectInScope(ctx, runs.projectId), where))
    .orderBy(directives.number);
  return rows.map(({ run, directive: { id, kind, text, status, by, createdAt, closedAt, note, review } }) => ({
    id,
    run,
    kind,
    text,
    status,
    by,
    createdAt: createdAt.toISOString(),
    closedAt: closedAt?.toISOString() ?? null,
    note,
    ...(review && { review }),
  }));
}

export const isQueued = eq(directives.status, "queued");

/** What these runs have yet to confirm. */
export async function queuedDirectives(ctx: Context, runIds: string[]): Promise<Directive[]> {
  return runIds.length === 0 ? [] : selectDirectives(ctx, and(amongIds(directives.runId, runIds), isQueued));
}
