import { randomUUID } from "node:crypto";
import { logQueue } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/db/transact";
import type { ServerNote } from "@/lib/diagnosis/log";
import { type Advance, appendEntries } from "./append";

export interface QueuedNote {
  runId: string;
  note: ServerNote;
  /** Its date by the sender's clock, if an event caused it. Otherwise it goes after everything in the log. */
  at?: number;
}

/** Writes server entries in the transaction of their cause, without locking their runs. Then settle the runs. */
export async function queueNotes(tx: Tx, notes: QueuedNote[]): Promise<void> {
  const receivedAt = Date.now();
  if (notes.length > 0) await tx.insert(logQueue).values(notes.map((note) => ({ ...note, receivedAt })));
}

/** Moves what is queued for these runs into their logs. */
export async function drainQueue(tx: Tx, advances: Advance[]): Promise<void> {
  const byId = new Map(advances.map((advance) => [advance.run.id, advance]));
  const queued = await tx
    .delete(logQueue)
    .where(amongIds(logQueue.runId, [...byId.keys()]))
    .returning();
  const drafts = queued
    .sort((a, b) => a.id - b.id)
    .flatMap(({ runId, note, at, receivedAt }) => {
      const advance = byId.get(runId);
      if (!advance) return [];
      const { run } = advance;
      // A sender's clock may run ahead of ours. A request must still come after the finish that it reopens.
      if (at === null && receivedAt > run.tailAt) [run.tailAt, run.tailSeq] = [receivedAt, 0];
      const place = at === null ? { at: run.tailAt, seq: run.tailSeq } : { at, seq: Number.MAX_SAFE_INTEGER };
      return [{ advance, draft: { origin: "server" as const, id: randomUUID(), ...place, receivedAt, body: note } }];
    });
  await appendEntries(tx, drafts);
}
