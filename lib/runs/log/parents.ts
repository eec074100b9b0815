import { and, desc, eq, inArray, ne, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { findings, runs } from "@/db/schema/runs";
import type { Tx } from "@/db/transact";
import { lineOf } from "../family";
import type { Folded } from "./catch-up";
import { createRuns } from "./lock";
import type { QueuedNote } from "./queue";

/** A child that starts under a paused or stopping parent is held or stopped too. */
async function inheritDirective(tx: Tx, parentId: string, runId: string): Promise<void> {
  const [standing] = await tx
    .select({ directive: directives })
    .from(directives)
    .innerJoin(runs, and(eq(runs.id, directives.runId), ne(runs.state, "finished")))
    .where(
      and(
        eq(directives.runId, parentId),
        ne(directives.kind, "steer"),
        inArray(directives.status, ["queued", "delivered"]),
      ),
    )
    .orderBy(desc(directives.number))
    .limit(1);
  if (!standing) return;
  const { id, originId, kind, text, by, status } = standing.directive;
  if (kind === "resume" || (kind === "stop" && status === "delivered")) return;
  await tx.insert(directives).values({ runId, originId: originId ?? id, kind, text, by, createdAt: new Date() });
}

/** Points the run at the parent that it names, unless that would close a cycle. Says whether the parent is new. */
async function linkParent(tx: Tx, { run, state }: Folded, key: string): Promise<boolean> {
  await createRuns(tx, run.projectId, [key]);
  const [parent] = await tx
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, run.projectId), eq(runs.key, key)));
  if (!parent || parent.id === run.parentId) return false;
  const linked = await tx
    .update(runs)
    .set({ parentId: parent.id })
    .where(and(eq(runs.id, run.id), sql`${runs.id} not in ${lineOf(parent.id)}`))
    .returning({ id: runs.id });
  if (linked.length === 0) return false;
  run.parentId = parent.id;
  if (!state.finish && state.sources.includes("live")) await inheritDirective(tx, parent.id, run.id);
  return true;
}

async function ancestorsThoughtDead(tx: Tx, parentId: string): Promise<string[]> {
  const rows = await tx
    .selectDistinct({ runId: findings.runId })
    .from(findings)
    .where(
      and(
        sql`${findings.runId} in ${lineOf(parentId)}`,
        findings.open,
        inArray(findings.reason, ["silent", "tool_hung"]),
      ),
    );
  return rows.map(({ runId }) => runId);
}

/** What a child's news means for the runs above it: its edits undo `verified`, and its activity ends `silent`. */
export async function tellParents(tx: Tx, folded: Folded, rebuilding: boolean): Promise<QueuedNote[]> {
  const { run, state, before } = folded;
  const named = state.facts.parent;
  const linked = named !== undefined && named !== before.parent && (await linkParent(tx, folded, named));
  if (!run.parentId || (rebuilding && !linked)) return [];
  const notes: QueuedNote[] = [];
  if (state.lastEdit && (linked || state.lastEdit.at > before.editedAt)) {
    notes.push({ runId: run.parentId, at: state.lastEdit.at, note: { type: "descendant.edited" } });
  }
  if (folded.heard) {
    const now = Date.now();
    for (const runId of await ancestorsThoughtDead(tx, run.parentId)) {
      notes.push({ runId, note: { type: "clock", quietFrom: now, descendantAt: now } });
    }
  }
  return notes;
}
