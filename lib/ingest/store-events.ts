import { type Tx, transact } from "@/db/transact";
import { advanceRuns } from "@/lib/runs/log/advance";
import { type Advance, advanceOf, appendEntries } from "@/lib/runs/log/append";
import { lockRunsByKey } from "@/lib/runs/log/lock";
import { drainQueue } from "@/lib/runs/log/queue";
import type { EventDraft } from "./read-event";
import { markResumed, takeReceipts } from "./receipts";

export interface Stored {
  accepted: number;
  runs: { key: string; id: string }[];
  /** Runs to settle before a reader would see all that follows. */
  unsettled: string[];
}

/** Locked runs by their keys. */
export type OpenRuns = Map<string, Advance>;

/** Locks these runs, creating those that are new, and takes in what was queued for them. */
export async function openRuns(tx: Tx, projectId: string, keys: Iterable<string>): Promise<OpenRuns> {
  const wanted = [...new Set(keys)];
  let locked = await lockRunsByKey(tx, projectId, wanted);
  // A run was merged or deleted while this waited for its lock.
  if (locked.length < wanted.length) locked = await lockRunsByKey(tx, projectId, wanted);
  const advances = locked.map(advanceOf);
  await drainQueue(tx, advances);
  return new Map(advances.map((advance) => [advance.run.key, advance]));
}

export function advanceFor(open: OpenRuns, key: string): Advance {
  const advance = open.get(key);
  if (!advance) throw new Error(`The run ${key} was deleted while its events were being stored.`);
  return advance;
}

/** Adds events to runs that are open, and folds those. */
export async function addEvents(tx: Tx, projectId: string, open: OpenRuns, drafts: EventDraft[]): Promise<Stored> {
  const advances = [...open.values()];
  const added = await appendEntries(
    tx,
    drafts.map((draft) => ({ advance: advanceFor(open, draft.body.run), draft })),
  );
  const directed = await takeReceipts(tx, projectId, advances);
  if (directed.length > 0) await drainQueue(tx, advances);
  await markResumed(tx, advances);
  const elsewhere = directed.filter((id) => !advances.some(({ run }) => run.id === id));
  const unsettled = [...(await advanceRuns(tx, advances)), ...elsewhere];
  return { accepted: added.length, runs: advances.map(({ run: { key, id } }) => ({ key, id })), unsettled };
}

/** Stores one slice of a project's events and folds them, in one transaction. */
export function storeEvents(projectId: string, drafts: EventDraft[]): Promise<Stored> {
  const keys = drafts.map(({ body }) => body.run);
  return transact("ingest", async (tx) => addEvents(tx, projectId, await openRuns(tx, projectId, keys), drafts));
}
