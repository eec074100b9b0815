import { and, eq } from "drizzle-orm";
import { outbox } from "@/db/schema/outbox";
import { directives, requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { FOLD_VERSION } from "@/lib/diagnosis/state";
import { summarize } from "@/lib/diagnosis/summary";
import type { Advance } from "./append";
import { catchUp } from "./catch-up";
import { closeRequests } from "./close-requests";
import { noticesOf } from "./notices";
import { tellParents } from "./parents";
import { queueNotes } from "./queue";
import { type Published, storeFolds } from "./store";

/** A new version of the fold is going over old news, of which nobody is told again. */
const isRebuilding = ({ run }: Published) => run.summary !== null && run.summaryVersion !== FOLD_VERSION;

/** Nobody is left to receive an answer or a directive. */
async function tidyFinished(tx: Tx, all: Published[]): Promise<string[]> {
  const ids = all.filter(({ summary }) => summary?.outcome).map(({ run }) => run.id);
  if (ids.length === 0) return [];
  await tx
    .update(directives)
    .set({ status: "cancelled", closedAt: new Date() })
    .where(and(amongIds(directives.runId, ids), eq(directives.status, "queued")));
  const which = and(amongIds(requests.runId, ids), eq(requests.blocking, true));
  const closed = await closeRequests(tx, which, { status: "withdrawn", closedReason: "The run finished." });
  return closed.map(({ runId }) => runId);
}

/**
 * Folds and stores what was added to these runs' logs, with all that follows from it. Gives the ids of runs that
 * need another transaction: see `settleRuns`.
 */
export async function advanceRuns(tx: Tx, advances: Advance[]): Promise<string[]> {
  const all: Published[] = [];
  for (const advance of advances) {
    const { run, added } = advance;
    if (added.length === 0 && !run.behind && run.foldVersion === FOLD_VERSION) continue;
    const folded = await catchUp(tx, advance);
    all.push({ ...folded, summary: folded.behind ? null : summarize(folded.state) });
  }
  if (all.length === 0) return [];
  await storeFolds(tx, all);
  tx.announce(CHANGED);

  const notices = all.filter((folded) => !isRebuilding(folded)).flatMap(noticesOf);
  if (notices.length > 0) await tx.insert(outbox).values(notices);

  const unsettled = new Set(await tidyFinished(tx, all));
  for (const folded of all) {
    const notes = await tellParents(tx, folded, isRebuilding(folded));
    await queueNotes(tx, notes);
    for (const { runId } of notes) unsettled.add(runId);
    if (folded.behind) unsettled.add(folded.run.id);
  }
  return [...unsettled];
}
