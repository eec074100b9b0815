import { and, type SQL, sql } from "drizzle-orm";
import { attachments, attachmentUses } from "@/db/schema/attachments";
import { runs } from "@/db/schema/runs";
import { amongIds, records } from "@/db/sql";
import { attachmentsNamedBy } from "@/lib/core/attachments/named";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";

/** What names an attachment may wait in a spool for as long as its machine is off. */
const UNUSED_KEPT_MS = 7 * 24 * 3_600_000;

/** The uses of the row of `attachments` that a query is at, as `used`, to which more conditions can be added. */
export const usesOfRow = sql`select from ${attachmentUses} as used join ${runs} as run on run.id = used.run_id
  where used.attachment = ${attachments.id} and run.project_id = ${attachments.projectId}`;
export const isUnused = sql`not exists (${usesOfRow})`;

/** Notes the attachments that these events or requests name, so that each stays for as long as its run does. */
export async function recordUses(tx: Tx, bodies: { runId: string; at: number; body: object }[]): Promise<void> {
  const uses = bodies.flatMap(({ runId, at, body }) => attachmentsNamedBy(body).map((use) => ({ runId, at, ...use })));
  if (uses.length === 0) return;
  await tx.db.execute(sql`
    insert into ${attachmentUses} as known (run_id, attachment, kind, tree, at)
    select "runId", attachment, kind, tree, max(at)
    from ${records(uses, "named", `"runId" uuid, attachment text, kind text, tree text, at float8`)} group by 1, 2, 3, 4
    on conflict (run_id, attachment, kind, tree) do update set at = greatest(known.at, excluded.at)`);
}

/** For entries that move to another run. `moves` is a relation `move(source, target)` of runs' ids. */
export async function copyUses(tx: Tx, moves: SQL): Promise<void> {
  await tx.db.execute(sql`
    insert into ${attachmentUses} (run_id, attachment, kind, tree, at)
    select move.target, attachment, kind, tree, at from ${attachmentUses} join ${moves} on run_id = move.source
    where ${runInScope(tx, attachmentUses.runId)} on conflict do nothing`);
}

/** Before these runs are deleted: deletes the attachments that no other run uses. */
export async function deleteAttachmentsOf(tx: Tx, runIds: string[]): Promise<void> {
  const theirs = amongIds(sql`used.run_id`, runIds);
  await tx.db.delete(attachments).where(
    and(
      sql`${attachments.id} in (select attachment from ${attachmentUses} as used
            where ${theirs} and ${runInScope(tx, sql`used.run_id`)})`,
      sql`exists (${usesOfRow} and ${theirs}) and not exists (${usesOfRow} and not ${theirs})`,
    ),
  );
}

export async function sweepUnusedAttachments(ctx: ServerContext): Promise<void> {
  const before = new Date(ctx.clock.now() - UNUSED_KEPT_MS).toISOString();
  await ctx.db.delete(attachments).where(sql`${attachments.sentAt} < ${before}::timestamptz and ${isUnused}`);
}
