import { and, eq, inArray, lte, type SQL } from "drizzle-orm";
import { db } from "@/db/database";
import { requests } from "@/db/schema/requests";
import { type Tx, transact } from "@/db/transact";
import { closeRequests } from "@/lib/runs/log/close-requests";
import { trySettle } from "@/lib/runs/log/settle";

const PER_SWEEP = 200;

const overdue = () => lte(requests.expiresAt, new Date());

/** Expires those of these requests whose time is up, so that nothing depends on when the sweep runs. */
export async function expireOverdue(tx: Tx, which: SQL | undefined): Promise<string[]> {
  const expired = await closeRequests(tx, and(which, overdue()), { status: "expired" });
  return expired.map(({ runId }) => runId);
}

export async function expireRequests(ids: string[]): Promise<void> {
  await trySettle(await transact("decisions", (tx) => expireOverdue(tx, inArray(requests.id, ids))));
}

export async function sweepExpired(): Promise<void> {
  const due = await db()
    .select({ id: requests.id })
    .from(requests)
    .where(and(eq(requests.status, "pending"), overdue()))
    .limit(PER_SWEEP);
  if (due.length > 0) await expireRequests(due.map(({ id }) => id));
}
