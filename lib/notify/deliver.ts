import { randomUUID } from "node:crypto";
import { and, eq, exists, inArray, isNull, lte, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { deliveries, destinations } from "@/db/schema/notify";
import { amongIds } from "@/db/sql";
import { transact } from "@/db/transact";
import { attempt, envelopeFor, recordHealth } from "./attempt";
import { TIMEOUT_MS } from "./channels/post";
import type { Outcome } from "./channels/send";
import { compose } from "./compose";
import type { DestinationRow } from "./destinations";
import { gather } from "./gather";

/** News waits this long for the rest of its burst, or to be answered at once. */
const SETTLE_MS = 2000;
/** After a message, what comes next is saved up for this long. */
const GAP_MS = 15_000;
const LEASE_MS = 2 * TIMEOUT_MS;
/** About a day in all. */
const BACKOFF_SECONDS = [5, 30, 120, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 28_800];

/** By the database's clock, on which all server processes agree. */
const fromNow = (ms: number) => sql`now() + ${Math.round(ms)}::int * interval '1 millisecond'`;

/** Takes destinations that have something due. Until its lease ends, no other process sends to one. */
export function leaseDestinations(limit: number): Promise<DestinationRow[]> {
  const settled = lte(deliveries.dueAt, new Date(Date.now() - SETTLE_MS));
  const due = db()
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(eq(deliveries.destinationId, destinations.id), eq(deliveries.status, "queued"), settled));
  const isFree = and(isNull(destinations.deadAt), lte(destinations.busyUntil, sql`now()`));
  const free = db()
    .select({ id: destinations.id })
    .from(destinations)
    .where(and(isFree, exists(due)))
    .orderBy(destinations.busyUntil)
    .limit(limit)
    .for("no key update", { skipLocked: true });
  return db()
    .update(destinations)
    .set({ busyUntil: fromNow(LEASE_MS), leaseId: randomUUID() })
    .where(and(isFree, inArray(destinations.id, free)))
    .returning();
}

const stillLeased = ({ id, leaseId }: DestinationRow) =>
  and(eq(destinations.id, id), sql`${destinations.leaseId} = ${leaseId}`);

function afterAttempt(outcome: Outcome, attempts: number): Partial<typeof deliveries.$inferInsert> {
  if (outcome.kind === "sent") return { status: "sent", detail: null, closedAt: new Date() };
  const seconds = BACKOFF_SECONDS[attempts - 1];
  if (seconds === undefined) return { status: "failed", detail: outcome.problem, closedAt: new Date() };
  return { detail: outcome.problem, dueAt: new Date(Date.now() + seconds * 1000 * (0.8 + Math.random() * 0.2)) };
}

/** Sends a leased destination its next message. After a crash in between, it goes again under the same id. */
export async function deliver(destination: DestinationRow): Promise<void> {
  const batch = await gather(destination);
  const first = batch[0]?.delivery;
  if (!first) {
    await db()
      .update(destinations)
      .set({ busyUntil: fromNow(0), leaseId: null })
      .where(stillLeased(destination));
    return;
  }
  const ids = batch.map(({ delivery }) => delivery.id);
  const which = amongIds(deliveries.id, ids);
  const messageId = first.messageId ?? randomUUID();
  const attempts = first.attempts + 1;
  const news = batch.map((one) => one.news);
  const message = compose(news, await envelopeFor(destination, messageId, first.createdAt));

  const leased = await transact("main", async (tx) => {
    // Renewed, since a slow database may have used the lease up, and another process taken over.
    const kept = await tx
      .update(destinations)
      .set({ busyUntil: fromNow(LEASE_MS) })
      .where(stillLeased(destination))
      .returning();
    if (kept.length > 0) await tx.update(deliveries).set({ messageId, attempts }).where(which);
    return kept.length > 0;
  });
  if (!leased) return;

  const outcome = await attempt(destination, message);
  const rest = outcome.kind === "sent" ? GAP_MS : outcome.kind === "failed" ? outcome.retryAfterMs : 0;
  await transact("main", async (tx) => {
    await tx
      .update(destinations)
      .set({ busyUntil: fromNow(rest), leaseId: null })
      .where(stillLeased(destination));
    await tx
      .update(deliveries)
      .set(afterAttempt(outcome, attempts))
      .where(and(which, eq(deliveries.status, "queued")));
    await recordHealth(tx, destination, outcome);
  });
}
