import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { directives, requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId, records } from "@/db/sql";
import type { Tx } from "@/db/transact";
import type { EventEntry } from "@/lib/diagnosis/log";
import type { EventOf } from "@/lib/protocol/events";
import type { Advance } from "@/lib/runs/log/append";
import { type QueuedNote, queueNotes } from "@/lib/runs/log/queue";

/** An imported receipt or step is history: it says nothing about what is waiting now. */
const liveEvents = ({ added }: Advance) =>
  added.filter((entry): entry is EventEntry => entry.origin === "event" && entry.body.source !== "import");

async function takeReceipt(tx: Tx, projectId: string, entry: EventEntry): Promise<QueuedNote[]> {
  const { of, unsupported = false, applied = !unsupported, note = null } = entry.body as EventOf<"receipt">;
  if (!isId(of)) return [];
  const now = new Date(entry.receivedAt);
  const inProject = (runId: unknown) =>
    sql`exists (select from ${runs} as own where own.id = ${runId} and own.project_id = ${projectId}::uuid)`;
  const delivered = await tx
    .update(requests)
    .set({ deliveredAt: now, receiptAt: new Date(entry.at), applied, receiptNote: note })
    .where(
      and(eq(requests.id, of), ne(requests.status, "pending"), isNull(requests.deliveredAt), inProject(requests.runId)),
    )
    .returning({ id: requests.id });
  if (delivered.length > 0) return [];
  // A receipt can arrive just after the finish that it caused, which has cancelled its directive by then.
  const [directive] = await tx
    .update(directives)
    .set({ status: applied ? "delivered" : unsupported ? "unsupported" : "declined", closedAt: now, note })
    .where(
      and(eq(directives.id, of), sql`${directives.status} in ('queued', 'cancelled')`, inProject(directives.runId)),
    )
    .returning();
  if (!directive || !applied) return [];
  return [
    { runId: directive.runId, at: entry.at, note: { type: "directive.applied", directive: of, kind: directive.kind } },
  ];
}

/** Marks decisions and directives as delivered. Gives the runs in whose logs that queued an entry. */
export async function takeReceipts(tx: Tx, projectId: string, advances: Advance[]): Promise<string[]> {
  const notes: QueuedNote[] = [];
  for (const entry of advances.flatMap(liveEvents)) {
    if (entry.body.type === "receipt") notes.push(...(await takeReceipt(tx, projectId, entry)));
  }
  await queueNotes(tx, notes);
  return notes.map(({ runId }) => runId);
}

/** A run has resumed when it does something after an answer. A spooled event from before the answer is not that. */
export async function markResumed(tx: Tx, advances: Advance[]): Promise<void> {
  const activity = advances.flatMap((advance) => {
    const active = liveEvents(advance).filter(({ body }) => body.type !== "receipt" && body.type !== "heartbeat");
    if (active.length === 0) return [];
    return [{ run_id: advance.run.id, at: new Date(Math.max(...active.map(({ at }) => at))) }];
  });
  if (activity.length === 0) return;
  await tx.execute(sql`
    update ${requests} as request set resumed_at = ${new Date().toISOString()}::timestamptz
    from ${records(activity, "activity", "run_id uuid, at timestamptz")}
    where request.run_id = activity.run_id and request.resumed_at is null and request.status <> 'pending'
      and activity.at >= least(request.closed_at, request.receipt_at)`);
}
