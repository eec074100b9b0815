import { and, eq, type SQL } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { queueNotes } from "./queue";

type RequestRow = typeof requests.$inferSelect;
type Closing = Partial<Pick<RequestRow, "closedAt" | "closedReason" | "decision" | "closerHash">> & {
  status: "decided" | "expired" | "withdrawn";
};

export const requestTopic = (id: string) => `request:${id}`;

/**
 * The one way that a request stops being pending. Only a row that is still pending changes, so of a decision, an
 * expiry and a withdrawal exactly one wins. Gives the requests that it closed; settle their runs afterwards.
 */
export async function closeRequests(tx: Tx, which: SQL | undefined, closing: Closing): Promise<RequestRow[]> {
  const closed = await tx
    .update(requests)
    .set({ closedAt: new Date(), ...closing })
    .where(and(eq(requests.status, "pending"), which))
    .returning();
  const { status } = closing;
  await queueNotes(
    tx,
    closed.map(({ id, runId, blocking }) => ({
      runId,
      note: { type: "request.closed", request: id, blocking, status },
    })),
  );
  for (const { id } of closed) tx.announce(requestTopic(id), CHANGED);
  return closed;
}
