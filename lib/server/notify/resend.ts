import { and, eq, inArray, isNotNull, ne, notExists, or, type SQL, sql } from "drizzle-orm";
import { deliveries } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Server } from "@/lib/server/context/caller";
import type { Tx } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import { lockAliveDestinations, queueDeliveries } from "./fan-out";
import { resolveNotices } from "./resolve-notices";

/**
 * Queues what still waits for a person and has not reached a destination, such as after a run is unmuted or a dead
 * destination works again. `only` chooses among `destinations`, `outbox`, or both.
 */
export async function resendOpenNotices(caller: Tx, only: { destinations?: SQL; notices?: SQL }): Promise<void> {
  const tx = asServer(caller);
  const alive = await lockAliveDestinations(tx, only.destinations);
  for (const destination of alive) {
    const rows = await unsentNotices(tx, destination.id, only.notices);
    const resolved = await resolveNotices(tx, rows);
    const waiting = rows.filter(({ id }) => resolved.get(id)?.open && !resolved.get(id)?.muted);
    await queueDeliveries(tx, destination, waiting, resolved);
  }
}

/** A coarse filter, so that two weeks of notices need not be resolved. */
function unsentNotices(tx: Tx<Server>, destinationId: string, which: SQL | undefined) {
  const pending = tx.db
    .select({ id: sql`${requests.id}::text` })
    .from(requests)
    .where(eq(requests.status, "pending"));
  const unfinished = tx.db.select({ id: runs.id }).from(runs).where(ne(runs.state, "finished"));
  const ready = tx.db.select({ id: runs.id }).from(runs).where(isNotNull(runs.readyAt));
  const underWay = tx.db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(
      and(
        eq(deliveries.outboxId, outbox.id),
        eq(deliveries.destinationId, destinationId),
        inArray(deliveries.status, ["queued", "sent"]),
      ),
    );
  const mayBeOpen = or(
    and(inArray(outbox.kind, ["request", "escalation"]), inArray(outbox.subject, pending)),
    and(eq(outbox.kind, "stuck"), inArray(outbox.runId, unfinished)),
    and(eq(outbox.kind, "review"), inArray(outbox.runId, ready)),
    eq(outbox.kind, "schedule"),
  );
  return tx.db
    .select()
    .from(outbox)
    .where(and(isNotNull(outbox.handledAt), mayBeOpen, notExists(underWay), which))
    .orderBy(outbox.createdAt);
}
