import { setTimeout as sleep } from "node:timers/promises";
import { and, isNull, lt, sql } from "drizzle-orm";
import { isOutage } from "@/db/errors";
import { deliveries } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { anyRow } from "@/db/sql";
import type { ServerContext } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";
import { pruneNotices } from "@/lib/server/outbox/outbox";
import { deliver, leaseDestinations } from "./deliver";
import { fanOut, isDue } from "./fan-out";

const AT_ONCE = 16;
/** A send is waited for this long, so that a stop seldom cuts one off, and a slow one holds up no other. */
const AWAIT_SENDS_MS = 2000;
const KEEP_MS = 14 * 86_400_000;
const PRUNE = { everyMs: 60_000, rows: 2000 };

const stateOf = serverState("notify", () => ({ underWay: new Set<Promise<void>>(), prunedAt: 0 }));

/** Deliveries go with their outbox row. Tests have none. */
export async function pruneOldNotices(ctx: ServerContext): Promise<void> {
  if (ctx.clock.now() - stateOf(ctx).prunedAt <= PRUNE.everyMs) return;
  const before = new Date(ctx.clock.now() - KEEP_MS);
  const pruned = await pruneNotices(ctx, before, PRUNE.rows);
  await ctx.db.delete(deliveries).where(and(isNull(deliveries.outboxId), lt(deliveries.createdAt, before)));
  if (pruned < PRUNE.rows) stateOf(ctx).prunedAt = ctx.clock.now();
}

async function sendDue(ctx: ServerContext): Promise<void> {
  const { underWay } = stateOf(ctx);
  const started = (await leaseDestinations(ctx, Math.max(0, AT_ONCE - underWay.size))).map((destination) => {
    const sending: Promise<void> = deliver(ctx, destination)
      .catch((err) =>
        ctx.log[isOutage(err) ? "warn" : "error"]({ err, destination: destination.id }, "A delivery broke off"),
      )
      .finally(() => underWay.delete(sending));
    underWay.add(sending);
    return sending;
  });
  if (started.length > 0) await Promise.race([Promise.all(started), sleep(AWAIT_SENDS_MS)]);
}

export const anyToSend = (ctx: ServerContext) =>
  sql`${anyRow(outbox, isDue(ctx))} or ${anyRow(deliveries, sql`${deliveries.status} = 'queued'`)}`;

export async function sweepNotices(ctx: ServerContext): Promise<void> {
  // What is already queued goes out even while the outbox cannot be read.
  await fanOut(ctx).finally(() => sendDue(ctx));
  await pruneOldNotices(ctx);
}
