import { and, eq, type SQL, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { recordAudit } from "@/lib/server/audit/record";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { CHANGED } from "@/lib/server/platform/bus";
import { queueServerEntries } from "../runs/log/queue";
import type { RequestRow } from "./read";

type Closing = Partial<Pick<RequestRow, "closedAt" | "closedReason" | "decision" | "closerHash">> & {
  status: "decided" | "expired" | "withdrawn";
};

export const requestTopic = (id: string) => `request:${id}`;

function auditClosing(tx: Tx, { id, runId, status, asked, closedReason }: RequestRow): void {
  const detail = { run: asked.run, reason: closedReason ?? undefined, shown: { request: asked } };
  recordAudit(tx, { action: `request.${status}`, actor: { kind: "server" }, subject: id, runId, detail });
}

/**
 * The one way that a request stops being pending. Only a row that is still pending changes, so of a decision, an
 * expiry and a withdrawal exactly one wins. Gives the requests that it closed.
 */
export async function closeRequests(tx: Tx, which: SQL | undefined, closing: Closing): Promise<RequestRow[]> {
  const { status } = closing;
  // A request that expired while the server was down did not wait until it came back.
  const closedAt = status === "expired" ? sql`${requests.expiresAt}` : tx.clock.date();
  const closed = await tx.db
    .update(requests)
    .set({ closedAt, ...closing })
    .where(and(runInScope(tx, requests.runId), eq(requests.status, "pending"), which))
    .returning();
  await queueServerEntries(
    tx,
    closed.map(({ id, runId, blocking, closedAt }) => ({
      runId,
      receivedAt: (closedAt ?? tx.clock.date()).getTime(),
      note: { type: "request.closed", request: id, blocking, status },
    })),
  );
  for (const { id } of closed) tx.announce(requestTopic(id), CHANGED);
  // A decision is audited where it is made, with what was shown.
  if (status !== "decided") for (const row of closed) auditClosing(tx, row);
  return closed;
}
