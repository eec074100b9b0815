import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { auditDetails } from "@/db/schema/audit";
import { requests } from "@/db/schema/requests";
import { logQueue, runs } from "@/db/schema/runs";
import { formerRuns, traces } from "@/db/schema/traces";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { requestTopic } from "@/lib/runs/log/close-requests";

/** A trace remembers its prompt. One that is locked is being sent to again, and waiting for it could deadlock. */
async function forgetTraces(tx: Tx, ids: string[]): Promise<void> {
  const fed = tx
    .select({ projectId: traces.projectId, id: traces.id })
    .from(traces)
    .where(
      sql`exists (select from ${runs} where ${amongIds(runs.id, ids)} and ${runs.projectId} = ${traces.projectId}
            and (${traces.memory} ->> 'run' = ${runs.key} or (${traces.memory} -> 'otherRuns')::jsonb ? ${runs.key}))`,
    )
    .for("update", { skipLocked: true });
  await tx.delete(traces).where(inArray(sql`(${traces.projectId}, ${traces.id})`, fed));
}

/**
 * Deletes runs, with the details of their audit entries and any others that `also` chooses. Put what it gives into the
 * detail of an entry that has one of `ERASING_ACTIONS` and no `runId`: an export verifies only if such an entry accounts
 * for each missing detail.
 */
export async function eraseRuns(tx: Tx, ids: string[], also?: SQL): Promise<{ runs: string[]; erased: number[] }> {
  const pending = await tx
    .select({ id: requests.id })
    .from(requests)
    .where(and(amongIds(requests.runId, ids), eq(requests.status, "pending")));
  // Entries keep the id that a run had before it was merged into one of these.
  const former = await tx.select({ id: formerRuns.id }).from(formerRuns).where(amongIds(formerRuns.runId, ids));
  const everyId = [...ids, ...former.map(({ id }) => id)];
  await forgetTraces(tx, ids);
  const deleted = await tx.delete(runs).where(amongIds(runs.id, ids)).returning({ id: runs.id });
  await tx.delete(logQueue).where(amongIds(logQueue.runId, ids));
  // After the runs, which waited for any decision under way, so that its detail goes too.
  const erased = await tx
    .delete(auditDetails)
    .where(or(amongIds(auditDetails.runId, everyId, "text"), also))
    .returning({ seq: auditDetails.seq });
  tx.announce(CHANGED, ...pending.map(({ id }) => requestTopic(id)));
  return { runs: deleted.map(({ id }) => id), erased: erased.map(({ seq }) => seq).sort((a, b) => a - b) };
}
