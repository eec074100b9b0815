import { and, eq, gt, isNull, ne, or, sql } from "drizzle-orm";
import { deliveries, destinations } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { anyRow } from "@/db/sql";
import type { ServerContext } from "@/lib/server/context/context";
import { redateNotices } from "@/lib/server/outbox/outbox";
import { MAX_RETRY_AFTER_MS } from "./channels/send";
import { FREE, fromNow, LEASE_MS } from "./deliver";

/** Two servers' clocks may differ by this much without either having been set. */
const TOLERANCE_MS = 5000;

export const anyDateAhead = (ctx: ServerContext) =>
  sql`${anyRow(outbox, and(isNull(outbox.handledAt), ne(outbox.kind, "reminder")))}
    or ${anyRow(deliveries, sql`${deliveries.status} = 'queued'`)}
    or ${anyRow(destinations, gt(destinations.busyUntil, ctx.clock.sql()))}`;

/**
 * After the clock has been set back, what was dated before lies in the future, and would wait for that time to come
 * again. This brings every such date that holds up a notification back to now.
 */
export async function sweepClockSetBack(ctx: ServerContext): Promise<void> {
  const [now, later] = [ctx.clock.date(), new Date(ctx.clock.now() + TOLERANCE_MS)];
  await redateNotices(ctx, fromNow(ctx, TOLERANCE_MS));
  await ctx.db
    .update(deliveries)
    .set({ createdAt: now, dueAt: now })
    .where(and(eq(deliveries.status, "queued"), gt(deliveries.createdAt, later)));
  // Only a failing destination may be busy for longer than a lease, because its Retry-After asked for that.
  const busyPast = (ms: number) => gt(destinations.busyUntil, fromNow(ctx, ms + TOLERANCE_MS));
  await ctx.db
    .update(destinations)
    .set({ busyUntil: FREE })
    .where(or(and(isNull(destinations.problem), busyPast(LEASE_MS)), busyPast(MAX_RETRY_AFTER_MS)));
}
