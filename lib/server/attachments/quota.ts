import { and, eq, sql } from "drizzle-orm";
import { attachments, attachmentUses } from "@/db/schema/attachments";
import { runLog } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { TEXT_TYPE } from "@/lib/core/attachments/content";
import type { Agent } from "@/lib/server/context/caller";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { DAY_MS } from "@/lib/values/durations";
import { isUnused, usesOfRow } from "./uses";

/** The rest of the quota is kept for text, so that screenshots cannot leave a project without diffs. */
const SHARE_OF_BINARY = 0.75;
/** An image on a tool call is kept for at least as long as its run may wait for review. */
const TOOL_IMAGE_KEPT_MS = 7 * DAY_MS;

const isText = sql<boolean>`${attachments.type} = ${TEXT_TYPE}`;

/** The patch of a snapshot that is not its run's latest, and that nobody has reviewed. */
const isSuperseded = sql`used.kind = 'snapshot'
  and exists (select from ${attachmentUses} as later where later.run_id = used.run_id and later.kind = 'snapshot' and later.at > used.at)
  and not exists (select from ${runLog} as log
    where log.run_id = used.run_id and log.type = 'review.recorded' and log.body ->> 'tree' = used.tree)`;

/** What may give way, in the order that it does: text before images, and the oldest first. */
function expendable(tx: Tx<Agent>) {
  const sentBefore = (ms: number) =>
    sql`${attachments.sentAt} < ${new Date(tx.clock.now() - ms).toISOString()}::timestamptz`;
  const isOldToolImage = sql`used.kind = 'tool' and ${sentBefore(TOOL_IMAGE_KEPT_MS)}`;
  return tx.db
    .select({ id: attachments.id, size: attachments.size, isText })
    .from(attachments)
    .where(
      and(
        projectInScope(tx, attachments.projectId),
        sql`case when ${isUnused} then ${sentBefore(DAY_MS)}
            else not exists (${usesOfRow} and not (${isSuperseded}) and not (${isOldToolImage})) end`,
      ),
    )
    .orderBy(sql`${isText} desc`, attachments.sentAt);
}

/** Whether a new attachment fits the project's quota, once what may give way has been deleted. If not, nothing is. */
export async function makeRoom(tx: Tx<Agent>, { type, size }: { type: string; size: number }): Promise<boolean> {
  const [held = { all: 0, binary: 0 }] = await tx.db
    .select({
      all: sql<number>`coalesce(sum(size), 0)::float8`,
      binary: sql<number>`coalesce(sum(size) filter (where not ${isText}), 0)::float8`,
    })
    .from(attachments)
    .where(projectInScope(tx, attachments.projectId));
  const quota = tx.config.attachmentQuotaBytes;
  let over = held.all + size - quota;
  let binaryOver = type === TEXT_TYPE ? 0 : held.binary + size - quota * SHARE_OF_BINARY;
  const fits = () => over <= 0 && binaryOver <= 0;
  if (fits()) return true;

  const dropped: string[] = [];
  for (const one of await expendable(tx)) {
    if (over <= 0 && (one.isText || binaryOver <= 0)) continue;
    dropped.push(one.id);
    over -= one.size;
    if (!one.isText) binaryOver -= one.size;
  }
  if (!fits()) return false;
  await tx.db
    .delete(attachments)
    .where(and(eq(attachments.projectId, tx.caller.projectId), amongIds(attachments.id, dropped, "text")));
  return true;
}
