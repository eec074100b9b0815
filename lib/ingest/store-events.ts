import { transact } from "@/db/transact";
import { advanceRuns } from "@/lib/runs/log/advance";
import { advanceOf, appendEntries } from "@/lib/runs/log/append";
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

/** Stores one slice of a project's events and folds them, in one transaction. */
export function storeEvents(projectId: string, drafts: EventDraft[]): Promise<Stored> {
  return transact("ingest", async (tx) => {
    const locked = await lockRunsByKey(tx, projectId, [...new Set(drafts.map(({ body }) => body.run))]);
    const advances = locked.map(advanceOf);
    const byKey = new Map(advances.map((advance) => [advance.run.key, advance]));
    await drainQueue(tx, advances);
    const added = await appendEntries(
      tx,
      drafts.map((draft) => {
        const advance = byKey.get(draft.body.run);
        if (!advance) throw new Error(`The run ${draft.body.run} was deleted while its events were being stored.`);
        return { advance, draft };
      }),
    );
    const directed = await takeReceipts(tx, projectId, advances);
    if (directed.length > 0) await drainQueue(tx, advances);
    await markResumed(tx, advances);
    const elsewhere = directed.filter((id) => !locked.some((run) => run.id === id));
    const unsettled = [...(await advanceRuns(tx, advances)), ...elsewhere];
    return { accepted: added.length, runs: locked.map(({ key, id }) => ({ key, id })), unsettled };
  });
}
