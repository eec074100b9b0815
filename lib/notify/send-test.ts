import { randomUUID } from "node:crypto";
import type { SQL } from "drizzle-orm";
import { db } from "@/db/database";
import { deliveries, destinations } from "@/db/schema/notify";
import { transact } from "@/db/transact";
import type { Delivery } from "@/lib/protocol/notify";
import { attempt, envelopeFor, recordHealth } from "./attempt";
import { composeTest } from "./compose";
import { describeDelivery } from "./delivery-log";

/** One attempt, now, whatever the quiet hours. If it arrives, a dead destination lives again. */
export async function sendTest(which: SQL): Promise<Delivery | null> {
  const [destination] = await db().select().from(destinations).where(which);
  if (!destination) return null;
  const now = new Date();
  const message = composeTest(await envelopeFor(destination, randomUUID(), now));
  const outcome = await attempt(destination, message);
  return transact("main", async (tx) => {
    if (!(await recordHealth(tx, destination, outcome))) return null;
    const [row] = await tx
      .insert(deliveries)
      .values({
        destinationId: destination.id,
        title: message.title,
        ...(outcome.kind === "sent" ? { status: "sent" } : { status: "failed", detail: outcome.problem }),
        messageId: message.id,
        attempts: 1,
        createdAt: now,
        dueAt: now,
        closedAt: new Date(),
      })
      .returning();
    return row ? describeDelivery(row, destination.name) : null;
  });
}
