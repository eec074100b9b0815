import { and, eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { addNotices } from "@/lib/server/outbox/outbox";
import { routeRequest } from "./route-request";

/** Puts the waiting requests of these runs to their new owners, who get the project's full time to answer. */
export async function followOwner(tx: Tx, runIds: string[]): Promise<void> {
  const waiting = await tx.db
    .select()
    .from(requests)
    .where(and(runInScope(tx, requests.runId), amongIds(requests.runId, runIds), eq(requests.status, "pending")))
    .orderBy(requests.id)
    .for("no key update");
  for (const row of waiting) {
    const routing = await routeRequest(tx, row, tx.clock.date());
    const { runOwnerId, escalatesAt } = { runOwnerId: null, escalatesAt: null, ...routing };
    // One that has gone to the rest keeps the name of who was asked first.
    if (runOwnerId === row.runOwnerId || (row.escalatedAt && !row.approvers)) continue;
    const waitsForOwner = !row.approvers;
    await tx.db
      .update(requests)
      .set({ runOwnerId, ...(waitsForOwner && { escalatesAt }) })
      .where(eq(requests.id, row.id));
    // If it had no owner, everybody has been told already.
    if (waitsForOwner && row.runOwnerId) await addNotices(tx, [{ runId: row.runId, kind: "request", subject: row.id }]);
  }
}
