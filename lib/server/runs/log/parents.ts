import { and, eq, inArray, sql } from "drizzle-orm";
import { findings, runs } from "@/db/schema/runs";
import { reasonsWhere } from "@/lib/core/detectors/all";
import { notesForParent } from "@/lib/core/progress/agent/descendants";
import type { Tx } from "@/lib/server/context/context";
import { selfAndAncestorsOf } from "../family";
import type { FoldResult } from "./catch-up";
import { createRuns } from "./lock";
import type { QueuedEntry } from "./queue";
import { queueServerEntries } from "./queue";

/** Points the run at the parent that it names, unless that would close a cycle. Says whether the parent is new. */
async function linkParent(tx: Tx, { run }: FoldResult, key: string): Promise<boolean> {
  await createRuns(tx, run.projectId, [key], run.tokenId);
  const [parent] = await tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, run.projectId), eq(runs.key, key)));
  if (!parent || parent.id === run.parentId) return false;
  const linked = await tx.db
    .update(runs)
    .set({ parentId: parent.id })
    .where(and(eq(runs.id, run.id), sql`${runs.id} not in ${selfAndAncestorsOf(parent.id)}`))
    .returning({ id: runs.id });
  if (linked.length === 0) return false;
  run.parentId = parent.id;

  return true;
}

async function ancestorsPresumedDead(tx: Tx, parentId: string): Promise<string[]> {
  const rows = await tx.db
    .selectDistinct({ runId: findings.runId })
    .from(findings)
    .where(
      and(
        sql`${findings.runId} in ${selfAndAncestorsOf(parentId)}`,
        findings.open,
        inArray(
          findings.reason,
          reasonsWhere(({ presumedDead }) => presumedDead),
        ),
      ),
    );
  return rows.map(({ runId }) => runId);
}

/**
 * Tells the runs above a child what it has done: its edits undo `verified`, its checks count as theirs, and its activity
 * ends `silent`. Says whether the child has a new parent.
 */
export async function updateAncestors(tx: Tx, result: FoldResult): Promise<boolean> {
  const { run, state, before, heard, rebuilding } = result;
  const named = state.facts.parent;
  const linked = named !== undefined && named !== before.parent && (await linkParent(tx, result, named));
  const { parentId } = run;
  if (!parentId) return linked;
  const notes: QueuedEntry[] = notesForParent(state.progress, run.id)
    .filter(({ key }) => linked || !before.checkKeys.includes(key))
    .map(({ at, note }) => ({ runId: parentId, at, note }));
  // Older logs lack only the notes of checks, and those raise no finding.
  if (rebuilding && !linked) {
    await queueServerEntries(tx, notes);
    return false;
  }
  const { lateEdit: lateArrival, timedEdit: timing } = state.arrivals;
  if (state.lastEdit && (linked || state.lastEdit.at > before.editedAt || (lateArrival ?? 0) > before.lateEdit)) {
    notes.push({
      runId: parentId,
      at: state.lastEdit.at,
      note: { type: "descendant.edited", lateArrival, timing },
    });
  }
  if (heard) {
    const now = tx.clock.now();
    for (const runId of await ancestorsPresumedDead(tx, parentId)) {
      notes.push({ runId, note: { type: "clock", quietFrom: now, descendantAt: now } });
    }
  }
  await queueServerEntries(tx, notes);
  return linked;
}
