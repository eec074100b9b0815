// The fold is pure, so it cannot open a snapshot's patch. Whichever of the two arrives last has the patch read, and
// what it holds goes into the log as a note.

import { and, eq, sql } from "drizzle-orm";
import { attachmentUses } from "@/db/schema/attachments";
import { runLog, runs, type StoredFold } from "@/db/schema/runs";
import { LOCKS } from "@/db/sql";
import { parsePatch } from "@/lib/core/changes/parse-patch";
import { findSuspects } from "@/lib/core/changes/suspects";
import { boundSuspects, unreadPatch } from "@/lib/core/state/weakening";
import { countFiles } from "@/lib/core/state/work";
import type { EventOf } from "@/lib/protocol/events";
import { readAttachmentText } from "@/lib/server/attachments/read";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { readEntries } from "../entries";
import { queueServerEntries } from "./queue";
import type { FoldListener } from "./write";

async function notePatch(tx: Tx, runId: string, { weakening, work }: StoredFold): Promise<void> {
  const patch = unreadPatch(weakening);
  const text = patch && (await readAttachmentText(tx, patch, runId));
  if (!patch || text === null) return;
  const [snapshot] = await readEntries(tx, runId, {
    after: null,
    limit: 1,
    where: eq(runLog.id, work.snapshot?.id ?? ""),
  });
  if (!snapshot) return;
  const { files } = snapshot.body as EventOf<"snapshot">;
  const suspects = boundSuspects(weakening, findSuspects(text, files));
  const counts = files ? undefined : countFiles(parsePatch(text));
  // Right after the snapshot, so that the verdicts that follow it are judged with it. No `seq` of a note is higher than this.
  const at = snapshot.seq < Number.MAX_SAFE_INTEGER ? snapshot.at : undefined;
  await queueServerEntries(tx, [{ runId, at, note: { type: "patch.read", patch, suspects, counts } }]);
}

export const readPatchesOfSnapshots: FoldListener = async (tx, folded) => {
  for (const { run, state } of folded) {
    if (!state || !unreadPatch(state.weakening)) continue;
    // An upload holds this lock until it commits. Otherwise it and the snapshot could each miss the other.
    await tx.db.execute(
      sql`select pg_advisory_xact_lock_shared(${LOCKS.attachments}::int, hashtext(${run.projectId}::text))`,
    );
    await notePatch(tx, run.id, state);
  }
};

/** For the runs whose snapshot came before this attachment. */
export async function readArrivedPatch(tx: Tx, id: string): Promise<void> {
  const users = sql`(select run_id from ${attachmentUses} where attachment = ${id} and kind = 'snapshot')`;
  const waiting = await tx.db
    .select({ id: runs.id, fold: runs.fold })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), sql`${runs.id} in ${users}`));
  // A state from before an upgrade has no `weakening`. Its rebuild reads the patch.
  for (const { id: runId, fold } of waiting)
    if (fold?.weakening && unreadPatch(fold.weakening) === id) await notePatch(tx, runId, fold);
}
