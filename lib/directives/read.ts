import { and, eq, type SQL } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Directive } from "@/lib/protocol/directives";

/** The directives that match, oldest first. */
export async function selectDirectives(where: SQL | undefined, from: Db = db()): Promise<Directive[]> {
  const rows = await from
    .select({ directive: directives, run: runs.key })
    .from(directives)
    .innerJoin(runs, eq(runs.id, directives.runId))
    .where(where)
    .orderBy(directives.number);
  return rows.map(({ run, directive: { id, kind, text, status, by, createdAt, closedAt, note } }) => ({
    id,
    run,
    kind,
    text,
    status,
    by,
    createdAt: createdAt.toISOString(),
    closedAt: closedAt?.toISOString() ?? null,
    note,
  }));
}

export const isQueued = eq(directives.status, "queued");

/** What these runs have yet to confirm. */
export async function queuedDirectives(runIds: string[]): Promise<Directive[]> {
  return runIds.length === 0 ? [] : selectDirectives(and(amongIds(directives.runId, runIds), isQueued));
}
