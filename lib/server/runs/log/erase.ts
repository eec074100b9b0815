import { runs } from "@/db/schema/runs";
import { formerRuns } from "@/db/schema/traces";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/lib/server/context/context";
import { discardQueued } from "./queue";

/** Deletes runs that this transaction has locked. Gives their ids, and those that they had before a merge. */
export async function deleteRuns(tx: Tx, ids: string[]): Promise<{ deleted: string[]; formerIds: string[] }> {
  const former = await tx.db.select({ id: formerRuns.id }).from(formerRuns).where(amongIds(formerRuns.runId, ids));
  const deleted = await tx.db.delete(runs).where(amongIds(runs.id, ids)).returning({ id: runs.id });
  await discardQueued(tx, ids);
  return { deleted: deleted.map(({ id }) => id), formerIds: former.map(({ id }) => id) };
}
