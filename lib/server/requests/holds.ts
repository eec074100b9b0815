// The requests that the server opens itself, about a run that it has paused.

import { and, eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { addNotices } from "@/lib/server/outbox/outbox";
import { closeRequests } from "./close";
import { insertRequest } from "./open";
import type { RequestRow } from "./read";

export interface HoldRequest {
  kind: NonNullable<RequestRow["hold"]>;
  title: string;
  context: string;
}

/** It has no key that an agent could claim, and no rule answers it. Gives the request's id. */
export async function openHold(tx: Tx, run: { id: string; key: string }, { kind, title, context }: HoldRequest) {
  const asked = { run: run.key, kind: "approval" as const, title, context };
  // A budget is the whole project's, so its request must outlast the run that it is filed under.
  const blocking = kind !== "budget";
  const fields = { runId: run.id, contentHash: "server", hold: kind, asked, blocking, masked: false };
  const { id } = await insertRequest(tx, { ...fields, createdAt: tx.clock.date() });
  await addNotices(tx, [{ runId: run.id, kind: "request", subject: id }]);
  return id;
}

/** Where a hold stands. A decided one is marked as delivered, since the server now acts on it. */
export async function takeHoldAnswer(tx: Tx, id: string) {
  const { status, decision, runId, asked } = requests;
  const which = and(eq(requests.id, id), runInScope(tx, requests.runId));
  const [row] = await tx.db.select({ status, decision, runId, asked }).from(requests).where(which);
  if (row?.decision) await tx.db.update(requests).set({ deliveredAt: tx.clock.date(), applied: true }).where(which);
  return row;
}

/** False if a decision got there first. */
export async function withdrawHold(tx: Tx, id: string, closedReason: string): Promise<boolean> {
  return (await closeRequests(tx, eq(requests.id, id), { status: "withdrawn", closedReason })).length > 0;
}
