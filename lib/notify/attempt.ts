import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { sessions } from "@/db/schema/access";
import { deliveries, destinations } from "@/db/schema/notify";
import { requests } from "@/db/schema/requests";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { isInForce } from "@/lib/access/sessions";
import { serverConfig } from "@/lib/server/config";
import { type Outcome, send } from "./channels/send";
import type { Envelope, Message } from "./compose";
import type { DestinationRow } from "./destinations";

export async function envelopeFor({ origin, preferences }: DestinationRow, id: string, at: Date): Promise<Envelope> {
  const waiting = await db().$count(requests, eq(requests.status, "pending"));
  return { id, at, waiting, baseUrl: serverConfig().publicUrl ?? origin, hideContent: preferences.hideContent };
}

/** Signing out removes a device's subscription. A sign-in that lapses leaves its row, so that is checked here. */
export async function attempt({ sessionId, address }: DestinationRow, message: Message): Promise<Outcome> {
  if (sessionId && (await db().$count(sessions, and(eq(sessions.id, sessionId), isInForce()))) === 0) {
    return { kind: "gone", problem: "The device is no longer signed in." };
  }
  return send(address, message);
}

/** Notes what an attempt showed of its destination. False if that was removed, or renewed, in the meantime. */
export async function recordHealth(tx: Tx, { id, address }: DestinationRow, outcome: Outcome): Promise<boolean> {
  const now = new Date();
  const health =
    outcome.kind === "sent"
      ? { lastSentAt: now, problem: null, deadAt: null }
      : { problem: outcome.problem, ...(outcome.kind === "gone" && { deadAt: now }) };
  const unchanged = and(eq(destinations.id, id), sql`${destinations.address} ->> 'url' = ${address.url}`);
  const found = await tx.update(destinations).set(health).where(unchanged).returning({ id: destinations.id });
  tx.announce(CHANGED);
  if (found.length > 0 && outcome.kind === "gone") {
    await tx
      .update(deliveries)
      .set({ status: "failed", detail: outcome.problem, closedAt: now })
      .where(and(eq(deliveries.destinationId, id), eq(deliveries.status, "queued")));
  }
  return found.length > 0;
}
