import { eq, sql } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { mutes } from "@/db/schema/notify";
import { runs } from "@/db/schema/runs";
import { amongIds, isId, rowsOf } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Muting } from "@/lib/protocol/notify";

/** Those of these runs that are muted, themselves or through a run above them. */
export async function mutedAmong(from: Db, runIds: string[]): Promise<Set<string>> {
  const rows = await rowsOf<{ id: string }>(
    from,
    sql`with recursive line(id, above) as (
      select id, id from ${runs} where ${amongIds(runs.id, runIds)}
      union select line.id, run.parent_id from line join ${runs} as run on run.id = line.above
    ) select line.id from line join ${mutes} on ${mutes.runId} = line.above`,
  );
  return new Set(rows.map(({ id }) => id));
}

export async function mutingOf(runId: string): Promise<Muting | null> {
  if (!isId(runId)) return null;
  const [run] = await db()
    .select({ parentId: runs.parentId, muted: mutes.runId })
    .from(runs)
    .leftJoin(mutes, eq(mutes.runId, runs.id))
    .where(eq(runs.id, runId));
  if (!run) return null;
  return {
    muted: run.muted !== null,
    byParent: run.parentId !== null && (await mutedAmong(db(), [run.parentId])).size > 0,
  };
}

export async function setMuted(person: Person, runId: string, muted: boolean): Promise<Muting | null> {
  if (!isId(runId)) return null;
  await transact("main", async (tx) => {
    const [run] = await tx
      .select({ key: runs.key, summary: runs.summary })
      .from(runs)
      .where(eq(runs.id, runId))
      .for("key share");
    if (!run) return;
    const changed = muted
      ? await tx.insert(mutes).values({ runId }).onConflictDoNothing().returning()
      : await tx.delete(mutes).where(eq(mutes.runId, runId)).returning();
    if (changed.length === 0) return;
    tx.announce(CHANGED);
    const detail = { title: run.summary?.title ?? run.key };
    await recordAudit(tx, {
      action: muted ? "run.muted" : "run.unmuted",
      actor: person,
      subject: runId,
      runId,
      detail,
    });
  });
  return mutingOf(runId);
}
