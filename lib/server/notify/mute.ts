import { and, eq, sql } from "drizzle-orm";
import { mutes } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import type { Muting } from "@/lib/protocol/notify";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { descendantsOf } from "@/lib/server/runs/family";
import { mutedAmong } from "./muted-runs";
import { resendOpenNotices } from "./resend";

export async function mutingOf(ctx: Context, runId: string): Promise<Muting | null> {
  if (!isId(runId)) return null;
  const [run] = await ctx.db
    .select({ parentId: runs.parentId, muted: mutes.runId })
    .from(runs)
    .leftJoin(mutes, eq(mutes.runId, runs.id))
    .where(and(projectInScope(ctx, runs.projectId), eq(runs.id, runId)));
  if (!run) return null;
  return {
    muted: run.muted !== null,
    byParent: run.parentId !== null && (await mutedAmong(ctx, [run.parentId])).size > 0,
  };
}

export async function setMuted(ctx: Context<Person>, runId: string, muted: boolean): Promise<Muting | null> {
  if (!isId(runId)) return null;
  await transact(ctx, "main", async (tx) => {
    const [run] = await tx.db
      .select({ key: runs.key, summary: runs.summary })
      .from(runs)
      .where(and(projectInScope(tx, runs.projectId), eq(runs.id, runId)))
      .for("key share");
    if (!run) return;
    const changed = muted
      ? await tx.db.insert(mutes).values({ runId }).onConflictDoNothing().returning()
      : await tx.db.delete(mutes).where(eq(mutes.runId, runId)).returning();
    if (changed.length === 0) return;
    if (!muted)
      await resendOpenNotices(tx, {
        notices: sql`(${outbox.runId} = ${runId}::uuid or ${outbox.runId} in ${descendantsOf(runId)})`,
      });
    tx.announce(CHANGED);
    const detail = { title: run.summary?.title ?? run.key };
    recordAudit(tx, {
      action: muted ? "run.muted" : "run.unmuted",
      actor: tx.caller,
      subject: runId,
      runId,
      detail,
    });
  });
  return mutingOf(ctx, runId);
}
