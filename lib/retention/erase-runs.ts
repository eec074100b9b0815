import { and, eq, sql } from "drizzle-orm";
import { auditDetails } from "@/db/schema/audit";
import { requests } from "@/db/schema/requests";
import { logQueue, runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { requestTopic } from "@/lib/runs/log/close-requests";

/**
 * Deletes runs, with the details of their audit entries. Put what it gives into the detail of an entry that has one of
 * `ERASING_ACTIONS` and no `runId`: an export verifies only if such an entry accounts for each missing detail.
 */
export async function eraseRuns(tx: Tx, ids: string[]): Promise<{ runs: string[]; erased: number[] }> {
  const pending = await tx
    .select({ id: requests.id })
    .from(requests)
    .where(and(amongIds(requests.runId, ids), eq(requests.status, "pending")));
  const deleted = await tx.delete(runs).where(amongIds(runs.id, ids)).returning({ id: runs.id });
  await tx.delete(logQueue).where(amongIds(logQueue.runId, ids));
  // After the runs, which waited for any decision under way, so that its detail goes too.
  const erased = await tx
    .delete(auditDetails)
    .where(sql`${auditDetails.runId} = any(${`{${ids.join(",")}}`}::text::text[])`)
    .returning({ seq: auditDetails.seq });
  tx.announce(CHANGED, ...pending.map(({ id }) => requestTopic(id)));
  return { runs: deleted.map(({ id }) => id), erased: erased.map(({ seq }) => seq).sort((a, b) => a - b) };
}
