import { and, isNull, lte, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { deliveries, destinations } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { type OutboxRow, readNews } from "./news";
import { concerns, reminderTime, wants } from "./quiet";

const SLICE = 200;
const SLICES_PER_SWEEP = 10;

const isDue = and(isNull(outbox.handledAt), lte(outbox.createdAt, sql`now()`));

async function planReminders(tx: Tx, rows: OutboxRow[]): Promise<void> {
  const ids = rows.filter(({ kind }) => kind === "request").map(({ subject }) => subject);
  const { id, runId, createdAt, expiresAt } = requests;
  const asked = await tx.select({ id, runId, createdAt, expiresAt }).from(requests).where(amongIds(id, ids));
  const reminders = asked.flatMap((request) => {
    const at = request.expiresAt && reminderTime(request.createdAt, request.expiresAt);
    return at ? [{ runId: request.runId, kind: "reminder" as const, subject: request.id, createdAt: at }] : [];
  });
  if (reminders.length > 0) await tx.insert(outbox).values(reminders);
}

async function queueDeliveries(tx: Tx, rows: OutboxRow[]): Promise<void> {
  // The lock keeps a destination from being removed under its new deliveries.
  const living = await tx.select().from(destinations).where(isNull(destinations.deadAt)).for("key share");
  const wanted = rows.filter(({ kind }) => living.some(({ preferences }) => wants(preferences, kind)));
  const all = await readNews(tx, wanted);
  const now = new Date();
  for (const { id: destinationId, preferences, createdAt } of living) {
    const queued = wanted.flatMap((row) => {
      const news = all.get(row.id);
      if (!news || row.createdAt < createdAt || !concerns(preferences, news)) return [];
      // Most requests are answered before their reminder, and that is not worth a line of the log.
      if (row.kind === "reminder" && !news.open) return [];
      return [{ destinationId, outboxId: row.id, title: news.title, createdAt: now, dueAt: now }];
    });
    if (queued.length > 0) await tx.insert(deliveries).values(queued);
  }
}

/** Turns each outbox row into a delivery for every destination that wants it, and marks it, in one transaction. */
export async function fanOut(): Promise<void> {
  for (let slice = 0; slice < SLICES_PER_SWEEP; slice++) {
    const [any] = await db().select({ id: outbox.id }).from(outbox).where(isDue).limit(1);
    if (!any) return;
    const handled = await transact("main", async (tx) => {
      const rows = await tx
        .select()
        .from(outbox)
        .where(isDue)
        .orderBy(outbox.createdAt)
        .limit(SLICE)
        .for("no key update", { skipLocked: true });
      await planReminders(tx, rows);
      await queueDeliveries(tx, rows);
      const ids = rows.map(({ id }) => id);
      await tx.update(outbox).set({ handledAt: new Date() }).where(amongIds(outbox.id, ids));
      return rows.length;
    });
    if (handled < SLICE) return;
  }
}
