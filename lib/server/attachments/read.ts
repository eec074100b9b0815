import { and, eq, sql } from "drizzle-orm";
import { attachments, attachmentUses } from "@/db/schema/attachments";
import { runs } from "@/db/schema/runs";
import type { StoredAttachment } from "@/lib/protocol/attachments";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";

export type AttachmentInfo = StoredAttachment & { name: string };

const INFO = { id: attachments.id, name: attachments.name, type: attachments.type, size: attachments.size };

/** With a run, only its own project's attachment: an agent must not show another project's file by naming its id. */
function chosen(ctx: Context, id: string, runId: string | undefined) {
  const ofRun = sql`${attachments.projectId} = (select project_id from ${runs} where id = ${runId}::uuid and ${runInScope(ctx, runs.id)})`;
  return and(eq(attachments.id, id), runId === undefined ? undefined : ofRun);
}

/** All but the bytes. Null if it has not arrived, or has been dropped. */
export async function findAttachment(ctx: Context, id: string, runId?: string): Promise<AttachmentInfo | null> {
  const [row] = await ctx.db
    .select(INFO)
    .from(attachments)
    .where(and(projectInScope(ctx, attachments.projectId), chosen(ctx, id, runId)))
    .limit(1);
  return row ?? null;
}

export async function readAttachment(
  ctx: Context,
  id: string,
  runId?: string,
): Promise<(AttachmentInfo & { bytes: Buffer }) | null> {
  const [row] = await ctx.db
    .select({ ...INFO, base64: sql<string>`encode(${attachments.bytes}, 'base64')` })
    .from(attachments)
    .where(and(projectInScope(ctx, attachments.projectId), chosen(ctx, id, runId)))
    .limit(1);
  if (!row) return null;
  const { base64, ...info } = row;
  return { ...info, bytes: Buffer.from(base64, "base64") };
}

/** A patch, or another text that this run names. */
export async function readAttachmentText(ctx: Context, id: string, runId: string): Promise<string | null> {
  return (await readAttachment(ctx, id, runId))?.bytes.toString() ?? null;
}

/** The ids that a run's events and requests name, whether or not they have arrived. */
export async function attachmentIdsOf(ctx: Context, runId: string): Promise<string[]> {
  const rows = await ctx.db
    .selectDistinct({ id: attachmentUses.attachment })
    .from(attachmentUses)
    .where(and(runInScope(ctx, attachmentUses.runId), eq(attachmentUses.runId, runId)))
    .orderBy(attachmentUses.attachment);
  return rows.map(({ id }) => id).filter(Boolean);
}
