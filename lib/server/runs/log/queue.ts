import { randomUUID } from "node:crypto";
import { logQueue } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { ServerNote } from "@/lib/core/log";
import type { Tx } from "@/lib/server/context/context";
import { appendEntries, type OpenRun } from "./append";

export interface QueuedEntry {
  runId: string;
  note: ServerNote;
  /** Its date by the sender's clock, if an event caused it. Otherwise it goes after everything in the log. */
  at?: number;
  /** When it took place by the server's clock, if that was before now. */
  receivedAt?: number;
}

/** Writes server entries in the transaction of their cause, without locking their runs. They are folded after the commit. */
export async function queueServerEntries(tx: Tx, notes: QueuedEntry[]): Promise<void> {
  const receivedAt = tx.clock.now();
  if (notes.length > 0) await tx.db.insert(logQueue).values(notes.map((note) => ({ receivedAt, ...note })));
  for (const { runId } of notes) tx.unsettledRuns.add(runId);
}

/** Moves what is queued for these runs into their logs. */
export async function drainQueue(tx: Tx, openRuns: OpenRun[]): Promise<void> {
  const byId = new Map(openRuns.map((open) => [open.run.id, open]));
  for (const id of byId.keys()) tx.unsettledRuns.delete(id);
  const queued = await tx.db
    .delete(logQueue)
    .where(amongIds(logQueue.runId, [...byId.keys()]))
    .returning();
  const drafts = queued
    .sort((a, b) => a.id - b.id)
    .flatMap(({ runId, note, at, receivedAt }) => {
      const open = byId.get(runId);
      if (!open) return [];
      const { run } = open;
      // A sender's clock may run ahead of ours. A request must still come after the finish that it reopens.
      if (at === null && receivedAt > run.tailAt) [run.tailAt, run.tailSeq] = [receivedAt, 0];
      const place = at === null ? { at: run.tailAt, seq: run.tailSeq } : { at, seq: Number.MAX_SAFE_INTEGER };
      return [{ open, draft: { origin: "server" as const, id: randomUUID(), ...place, receivedAt, body: note } }];
    });
  await appendEntries(tx, drafts);
}

/** For runs that no longer exist: the queue has no foreign key to do this. */
export async function discardQueued(tx: Tx, runIds: string[]): Promise<void> {
  await tx.db.delete(logQueue).where(amongIds(logQueue.runId, runIds));
}
