import { randomUUID } from "node:crypto";
import { and, eq, exists, inArray, isNull, lte, sql } from "drizzle-orm";
import { deliveries, destinations } from "@/db/schema/notify";
import { amongIds } from "@/db/sql";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { attempt, envelopeFor, recordHealth } from "./attempt";
import { TIMEOUT_MS } from "./channels/post";
import type { Outcome } from "./channels/send";
import { compose } from "./compose";
import type { DestinationRow } from "./destinations";
import { nextBatch } from "./next-batch";
import { readerOf } from "./recipients";

/** A notice waits this long, so that a burst goes out as one message and a request that is answered at once as none. */
const SETTLE_MS = 2000;
/** After a message, what comes next is saved up for this long. */
const GAP_MS = 15_000;
export const LEASE_MS = 2 * TIMEOUT_MS;
/** About a day in all. */
const BACKOFF_SECONDS = [5, 30, 120, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 28_800];

/** By the database's clock, on which all server processes agree. */
export const fromNow = ({ clock }: Context, ms: number) =>
  sql`${clock.sql()} + ${Math.round(ms)}::int * interval '1 millisecond'`;

/** A `busyUntil` that has passed, whatever is done to the clock. */
export const FREE = new Date(0);

/** Takes destinations that have something due. Until its lease ends, no other process sends to one. */
export function leaseDestinations(ctx: ServerContext, limit: number): Promise<DestinationRow[]> {
  const settled = lte(deliveries.dueAt, new Date(ctx.clock.now() - SETTLE_MS));
  const due = ctx.db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(eq(deliveries.destinationId, destinations.id), eq(deliveries.status, "queued"), settled));
  const isFree = and(isNull(destinations.deadAt), lte(destinations.busyUntil, ctx.clock.sql()));
  const free = ctx.db
    .select({ id: destinations.id })
    .from(destinations)
    .where(and(isFree, exists(due)))
    .orderBy(destinations.busyUntil)
    .limit(limit)
    .for("no key update", { skipLocked: true });
  return ctx.db
    .update(destinations)
    .set({ busyUntil: fromNow(ctx, LEASE_MS), leaseId: randomUUID() })
    .where(and(isFree, inArray(destinations.id, free)))
    .returning();
}

const stillLeased = ({ id, leaseId }: DestinationRow) =>
  and(eq(destinations.id, id), sql`${destinations.leaseId} = ${leaseId}`);

function afterAttempt(ctx: Context, outcome: Outcome, attempts: number): Partial<typeof deliveries.$inferInsert> {
  if (outcome.kind === "sent") return { status: "sent", detail: null, closedAt: ctx.clock.date() };
  const seconds = BACKOFF_SECONDS[attempts - 1];
  if (seconds === undefined || outcome.kind === "refused")
    return { status: "failed", detail: outcome.problem, closedAt: ctx.clock.date() };
  return { detail: outcome.problem, dueAt: new Date(ctx.clock.now() + seconds * 1000 * (0.8 + Math.random() * 0.2)) };
}

/** Sends a leased destination its next message. After a crash in between, it goes again under the same id. */
export async function deliver(ctx: ServerContext, destination: DestinationRow): Promise<void> {
  const batch = await nextBatch(ctx, destination, await readerOf(ctx, destination.id));
  const first = batch[0]?.delivery;
  if (!first) {
    await ctx.db.update(destinations).set({ busyUntil: FREE, leaseId: null }).where(stillLeased(destination));
    return;
  }
  const ids = batch.map(({ delivery }) => delivery.id);
  const which = amongIds(deliveries.id, ids);
  const messageId = first.messageId ?? randomUUID();
  const attempts = first.attempts + 1;
  const notices = batch.map((one) => one.notice);
  const message = compose(notices, await envelopeFor(ctx, destination, messageId, first.createdAt), ctx.clock.now());

  const leased = await transact(ctx, "main", async (tx) => {
    // Renewed, since a slow database may have used the lease up, and another process taken over.
    const kept = await tx.db
      .update(destinations)
      .set({ busyUntil: fromNow(ctx, LEASE_MS) })
      .where(stillLeased(destination))
      .returning();
    if (kept.length > 0) await tx.db.update(deliveries).set({ messageId, attempts }).where(which);
    return kept.length > 0;
  });
  if (!leased) return;

  const outcome = await attempt(ctx, destination, message);
  const rest = outcome.kind === "sent" ? GAP_MS : outcome.kind === "failed" ? outcome.retryAfterMs : 0;
  await transact(ctx, "main", async (tx) => {
    await tx.db
      .update(destinations)
      .set({ busyUntil: rest > 0 ? fromNow(ctx, rest) : FREE, leaseId: null })
      .where(stillLeased(destination));
    await tx.db
      .update(deliveries)
      .set(afterAttempt(tx, outcome, attempts))
      .where(and(which, eq(deliveries.status, "queued")));
    await recordHealth(tx, destination, outcome);
  });
}
