import { and, eq, or, type SQL } from "drizzle-orm";
import { auditDetails } from "@/db/schema/audit";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import { deleteAttachmentsOf } from "@/lib/server/attachments/uses";
import { eraseDetails } from "@/lib/server/audit/record";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { forgetTracesOf } from "@/lib/server/ingest/otlp/memories";
import { CHANGED } from "@/lib/server/platform/bus";
import { requestTopic } from "@/lib/server/requests/close";
import { deleteRuns } from "@/lib/server/runs/log/erase";

/**
 * Deletes runs, with the details of their audit entries and any others that `also` chooses. The result belongs in the
 * detail of an entry that has one of `ERASING_ACTIONS` and no `runId`: an export verifies only if such an entry accounts
 * for each missing detail.
 */
export async function eraseRuns(tx: Tx, ids: string[], also?: SQL): Promise<{ runs: string[]; erased: number[] }> {
  const pending = await tx.db
    .select({ id: requests.id })
    .from(requests)
    .where(and(runInScope(tx, requests.runId), amongIds(requests.runId, ids), eq(requests.status, "pending")));
  await forgetTracesOf(tx, ids);
  await deleteAttachmentsOf(tx, ids);
  const { deleted, formerIds } = await deleteRuns(tx, ids);
  // After the runs, which waited for any decision under way, so that its detail goes too. An entry keeps the id that
  // its run had before a merge.
  const erased = await eraseDetails(tx, or(amongIds(auditDetails.runId, [...ids, ...formerIds], "text"), also));
  tx.announce(CHANGED, ...pending.map(({ id }) => requestTopic(id)));
  return { runs: deleted, erased };
}
