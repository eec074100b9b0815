import type { SQL } from "drizzle-orm";
import { and, isNull, lte } from "drizzle-orm";
import { deliveries, destinations } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Server } from "@/lib/server/context/caller";
import type { Context, ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { addNotices, markNoticesHandled } from "@/lib/server/outbox/outbox";
import type { DestinationRow } from "./destinations";
import { type Reader, readersOf, whyWithheld } from "./recipients";
import type { ResolvedNotice } from "./resolve-notices";
import { type OutboxRow, resolveNotices } from "./resolve-notices";
import { concerns, reminderTime, wants } from "./when-to-send";

const SLICE = 200;
const SLICES_PER_SWEEP = 10;

export const isDue = ({ clock }: Context) => and(isNull(outbox.handledAt), lte(outbox.createdAt, clock.sql()));

async function planReminders(tx: Tx<Server>, rows: OutboxRow[]): Promise<void> {
  const ids = rows.filter(({ kind }) => kind === "request").map(({ subject }) => subject);
  const { id, runId, createdAt, expiresAt } = requests;
  const asked = await tx.db.select({ id, runId, createdAt, expiresAt }).from(requests).where(amongIds(id, ids));
  const reminders = asked.flatMap((request) => {
    const at = request.expiresAt && reminderTime(request.createdAt, request.expiresAt);
    return at ? [{ runId: request.runId, kind: "reminder" as const, subject: request.id, createdAt: at }] : [];
  });
  await addNotices(tx, reminders);
}

/** The lock keeps a destination from being removed under its new deliveries. */
export async function lockAliveDestinations(tx: Tx<Server>, which?: SQL) {
  const rows = await tx.db
    .select()
    .from(destinations)
    .where(and(isNull(destinations.deadAt), which))
    .for("key share");
  const readers = await readersOf(
    tx,
    rows.map(({ id }) => id),
  );
  return rows.flatMap((row) => {
    const reader = readers.get(row.id);
    return reader ? [{ ...row, reader }] : [];
  });
}

/** Queues those of these notices that concern the destination. */
export async function queueDeliveries(
  tx: Tx<Server>,
  { id: destinationId, preferences, createdAt, reader }: DestinationRow & { reader: Reader },
  rows: OutboxRow[],
  resolved: Map<string, ResolvedNotice>,
): Promise<void> {
  const now = tx.clock.date();
  // A destination is not told of what came before it. One that is dated ahead was made before the clock was set back.
  const isOlder = (row: OutboxRow) => row.createdAt < createdAt && createdAt <= now;
  const queued = rows.flatMap((row) => {
    const notice = resolved.get(row.id);
    if (!notice || isOlder(row) || !concerns(preferences, notice)) return [];
    // What a shared destination may not get is queued all the same, so that the log tells its owner why.
    if (reader.kind === "device" && whyWithheld(notice.recipients, reader)) return [];
    // Most requests are answered before their reminder, and that is not worth a line of the log.
    if (row.kind === "reminder" && !notice.open) return [];
    return [{ destinationId, outboxId: row.id, title: notice.title, createdAt: now, dueAt: now }];
  });
  if (queued.length > 0) await tx.db.insert(deliveries).values(queued);
}

async function queueForAll(tx: Tx<Server>, rows: OutboxRow[]): Promise<void> {
  const alive = await lockAliveDestinations(tx);
  const wanted = rows.filter(({ kind }) => alive.some(({ preferences }) => wants(preferences, kind)));
  const resolved = await resolveNotices(tx, wanted);
  for (const destination of alive) await queueDeliveries(tx, destination, wanted, resolved);
}

/** Turns each outbox row into a delivery for every destination that wants it, and marks it, in one transaction. */
export async function fanOut(ctx: ServerContext): Promise<void> {
  for (let slice = 0; slice < SLICES_PER_SWEEP; slice++) {
    const [any] = await ctx.db.select({ id: outbox.id }).from(outbox).where(isDue(ctx)).limit(1);
    if (!any) return;
    const handled = await transact(ctx, "main", async (tx) => {
      const rows = await tx.db
        .select()
        .from(outbox)
        .where(isDue(ctx))
        .orderBy(outbox.createdAt)
        .limit(SLICE)
        .for("no key update", { skipLocked: true });
      await planReminders(tx, rows);
      await queueForAll(tx, rows);
      const ids = rows.map(({ id }) => id);
      await markNoticesHandled(tx, ids);
      return rows.length;
    });
    if (handled < SLICE) return;
  }
}
