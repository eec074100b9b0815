// A decision is recorded, then delivered, and then the run has resumed. This file records the last two.

import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { records, rowsOf } from "@/db/sql";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { CHANGED } from "@/lib/server/platform/bus";

export interface Receipt {
  of: string;
  applied: boolean;
  note: string | null;
  /** By the sender's clock. */
  at: number;
  receivedAt: number;
}

/** False if the receipt is for no closed request of the caller's that still lacks one. */
export async function markDelivered(tx: Tx, { of, applied, note, at, receivedAt }: Receipt): Promise<boolean> {
  const undelivered = and(ne(requests.status, "pending"), isNull(requests.deliveredAt));
  const delivered = await tx.db
    .update(requests)
    .set({ deliveredAt: new Date(receivedAt), receiptAt: new Date(at), applied, receiptNote: note })
    .where(and(eq(requests.id, of), undelivered, runInScope(tx, requests.runId)))
    .returning({ id: requests.id });
  return delivered.length > 0;
}

/**
 * A run has resumed when it does something after an answer. A spooled event from before the answer is not that, nor are
 * the last steps of a run that a rejection ends.
 */
export async function markResumed(tx: Tx, activity: { runId: string; at: Date }[]): Promise<void> {
  if (activity.length === 0) return;
  const resumed = await rowsOf(
    tx.db,
    sql`
    update ${requests} as request set resumed_at = ${tx.clock.date().toISOString()}::timestamptz
    from ${records(activity, "activity", '"runId" uuid, at timestamptz')}
    where request.run_id = activity."runId" and request.resumed_at is null and request.status <> 'pending'
      and (request.decision ->> 'outcome' = 'rejected'
           and (request.hold is not null or request.asked ->> 'endsRunIfRejected' = 'true')) is not true
      and activity.at >= least(request.closed_at, request.receipt_at)
    returning request.id`,
  );
  if (resumed.length > 0) tx.announce(CHANGED);
}
