import { and, eq, sql } from "drizzle-orm";
import { sessions } from "@/db/schema/access";
import { toJson } from "@/db/schema/base";
import { deliveries, destinations } from "@/db/schema/notify";
import { isInForce } from "@/lib/server/access/sessions";
import { asServer, type Context, type Tx } from "@/lib/server/context/context";
import { changedIn, SOME_PROJECT } from "@/lib/server/platform/bus";
import { countWaiting } from "./badge";
import type { Message } from "./channels/channel";
import { type Outcome, send } from "./channels/send";
import type { Envelope } from "./compose";
import type { DestinationRow } from "./destinations";
import { readerOf, slackMemberIds } from "./recipients";

export async function envelopeFor(
  ctx: Context,
  { id: destinationId, origin, address, preferences }: DestinationRow,
  id: string,
  at: Date,
): Promise<Envelope> {
  const server = asServer(ctx);
  const waiting = await countWaiting(server, await readerOf(server, destinationId));
  const slackIds = address.channel === "slack" ? await slackMemberIds(server) : new Map();
  // Safari opens a push's link without the service worker, and a device is signed in only where it subscribed.
  const baseUrl = address.channel === "push" ? origin : (ctx.config.publicUrl ?? origin);
  return { id, at, waiting, slackIds, baseUrl, hideContent: preferences.hideContent };
}

/** Signing out removes a device's subscription. A sign-in that lapses leaves its row, so that is checked here. */
export async function attempt(
  ctx: Context,
  { sessionId, address }: DestinationRow,
  message: Message,
): Promise<Outcome> {
  if (sessionId && (await ctx.db.$count(sessions, and(eq(sessions.id, sessionId), isInForce(ctx)))) === 0) {
    return { kind: "gone", problem: "The device is no longer signed in." };
  }
  return send(ctx, address, message);
}

/** Notes what an attempt showed of its destination. False if that was removed, or renewed, in the meantime. */
export async function recordHealth(tx: Tx, { id, address }: DestinationRow, outcome: Outcome): Promise<boolean> {
  const now = tx.clock.date();
  const health =
    outcome.kind === "sent"
      ? { lastSentAt: now, problem: null, deadAt: null }
      : { problem: outcome.problem, ...(outcome.kind === "gone" && { deadAt: now }) };
  const unchanged = and(eq(destinations.id, id), sql`${destinations.address}::jsonb = ${toJson(address)}::text::jsonb`);
  const found = await tx.db.update(destinations).set(health).where(unchanged).returning({ id: destinations.id });
  tx.announce(changedIn(SOME_PROJECT));
  if (found.length > 0 && outcome.kind === "gone") {
    await tx.db
      .update(deliveries)
      .set({ status: "failed", detail: outcome.problem, closedAt: now })
      .where(and(eq(deliveries.destinationId, id), eq(deliveries.status, "queued")));
  }
  return found.length > 0;
}
