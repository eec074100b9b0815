import { randomUUID } from "node:crypto";
import type { SQL } from "drizzle-orm";
import { eq } from "drizzle-orm";
import { deliveries, destinations } from "@/db/schema/notify";
import type { Delivery } from "@/lib/protocol/notify";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { attempt, envelopeFor, recordHealth } from "./attempt";
import { composeTest } from "./compose";
import { describeDelivery } from "./delivery-log";
import { resendOpenNotices } from "./resend";

/** One attempt, now, whatever the quiet hours. If it arrives, a dead destination lives again. */
export async function sendTest(ctx: Context, which: SQL): Promise<Delivery | null> {
  const [destination] = await ctx.db.select().from(destinations).where(which);
  if (!destination) return null;
  const now = ctx.clock.date();
  const message = composeTest(await envelopeFor(ctx, destination, randomUUID(), now));
  const outcome = await attempt(ctx, destination, message);
  return transact(ctx, "main", async (tx) => {
    if (!(await recordHealth(tx, destination, outcome))) return null;
    if (outcome.kind === "sent" && destination.problem)
      await resendOpenNotices(tx, { destinations: eq(destinations.id, destination.id) });
    const [row] = await tx.db
      .insert(deliveries)
      .values({
        destinationId: destination.id,
        title: message.title,
        ...(outcome.kind === "sent" ? { status: "sent" } : { status: "failed", detail: outcome.problem }),
        messageId: message.id,
        attempts: 1,
        createdAt: now,
        dueAt: now,
        closedAt: tx.clock.date(),
      })
      .returning();
    return row ? describeDelivery(row, destination.name) : null;
  });
}
