import { setTimeout as sleep } from "node:timers/promises";
import { and, inArray, isNull, lt } from "drizzle-orm";
import { db } from "@/db/database";
import { isOutage } from "@/db/errors";
import { deliveries } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { log } from "@/lib/server/log";
import { deliver, leaseDestinations } from "./deliver";
import { fanOut } from "./fan-out";

const AT_ONCE = 16;
/** A send is waited for this long, so that a stop seldom cuts one off, and a slow one holds up no other. */
const PATIENCE_MS = 2000;
const KEEP_MS = 14 * 86_400_000;
const PRUNE = { everyMs: 60_000, rows: 2000 };

const underWay = new Set<Promise<void>>();
let prunedAt = 0;

/** Deliveries go with their outbox row. Tests have none. */
async function prune(): Promise<void> {
  const before = new Date(Date.now() - KEEP_MS);
  const old = db().select({ id: outbox.id }).from(outbox).where(lt(outbox.handledAt, before)).limit(PRUNE.rows);
  const gone = await db().delete(outbox).where(inArray(outbox.id, old)).returning({ id: outbox.id });
  await db()
    .delete(deliveries)
    .where(and(isNull(deliveries.outboxId), lt(deliveries.createdAt, before)));
  if (gone.length < PRUNE.rows) prunedAt = Date.now();
}

async function sendDue(): Promise<void> {
  const started = (await leaseDestinations(Math.max(0, AT_ONCE - underWay.size))).map((destination) => {
    const sending: Promise<void> = deliver(destination)
      .catch((err) =>
        log[isOutage(err) ? "warn" : "error"]({ err, destination: destination.id }, "A delivery broke off"),
      )
      .finally(() => underWay.delete(sending));
    underWay.add(sending);
    return sending;
  });
  if (started.length > 0) await Promise.race([Promise.all(started), sleep(PATIENCE_MS)]);
}

export async function sweepNotices(): Promise<void> {
  // What is already queued goes out even while the outbox cannot be read.
  await fanOut().finally(sendDue);
  if (Date.now() - prunedAt > PRUNE.everyMs) await prune();
}
