import { ECDH } from "node:crypto";
import { and, eq, ne, type SQL, sql } from "drizzle-orm";
import { sessions } from "@/db/schema/access";
import { destinations } from "@/db/schema/notify";
import {
  DEFAULT_PREFERENCES,
  type Destination,
  type Preferences,
  type PushStanding,
  type SubscriptionInput,
} from "@/lib/protocol/notify";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { HttpError, problem } from "@/lib/server/platform/problem";
import { canonicalJson } from "@/lib/values/json";
import { isPublicHttps, isTrusted } from "./channels/push-endpoint";
import { vapidKeys } from "./channels/push-vapid";
import { describeDestination, listDestinations, recordChange } from "./destinations";
import { resendOpenNotices } from "./resend";

/** A personal token is no device, and matches nothing. */
export const thisDevice = ({ via }: Person): SQL => eq(destinations.sessionId, via.id);

export const notSubscribed = () =>
  problem(404, "not_subscribed", "Push is not on for this browser. Turn it on under Settings, Notifications.");

export async function pushStandingOf(ctx: Context<Person>): Promise<PushStanding> {
  const [device = null] = await listDestinations(ctx, thisDevice(ctx.caller));
  return { publicKey: (await vapidKeys(ctx)).publicKey, device };
}

function validateSubscription(
  { caller: { via }, config }: Context<Person>,
  { endpoint, keys }: SubscriptionInput,
): void {
  if (via.kind !== "session") {
    throw new HttpError(422, "not_a_browser", "A push subscription belongs to a signed-in browser, not to a token.");
  }
  if (!isPublicHttps(endpoint) && !isTrusted(config, endpoint)) {
    throw new HttpError(422, "endpoint_not_public", "A push endpoint must be a public HTTPS address.");
  }
  try {
    ECDH.convertKey(Buffer.from(keys.p256dh, "base64url"), "prime256v1");
  } catch (cause) {
    throw new HttpError(422, "invalid_key", "`keys.p256dh` is not a P-256 public key. Subscribe again.", { cause });
  }
}

/** Quiet hours travel with the device. */
function inZone(preferences: Preferences, timeZone: string | undefined): Preferences {
  const { quietHours } = preferences;
  return quietHours && timeZone ? { ...preferences, quietHours: { ...quietHours, timeZone } } : preferences;
}

/** The app repeats this each time it opens, so the same subscription again changes nothing. `origin` is its page's. */
export function subscribe(ctx: Context<Person>, input: SubscriptionInput, origin: string): Promise<Destination> {
  validateSubscription(ctx, input);
  const sessionId = ctx.caller.via.id;
  const address = { channel: "push" as const, url: input.endpoint, keys: input.keys };
  return transact(ctx, "main", async (tx) => {
    // Two tabs may open at once.
    const [session] = await tx.db.select().from(sessions).where(eq(sessions.id, sessionId)).for("no key update");
    if (!session) throw new HttpError(401, "unauthorized", "This browser was signed out. Sign in again.");
    const [before] = await tx.db.select().from(destinations).where(thisDevice(tx.caller)).for("no key update");
    const preferences = inZone(before?.preferences ?? DEFAULT_PREFERENCES, input.timeZone);
    const renewed = !before || canonicalJson(before.address) !== canonicalJson(address);
    if (!renewed && before.origin === origin && canonicalJson(before.preferences) === canonicalJson(preferences))
      return describeDestination(tx, before);

    // A browser that signed in again without signing out would otherwise get everything twice.
    await tx.db
      .delete(destinations)
      .where(and(ne(destinations.sessionId, sessionId), sql`${destinations.address} ->> 'url' = ${address.url}`));
    const current = {
      address,
      preferences,
      origin,
      ...(renewed && { deadAt: null, problem: null }),
    };
    const [row] = await tx.db
      .insert(destinations)
      .values({
        ...current,
        sessionId,
        createdAt: tx.clock.sql(),
        busyUntil: tx.clock.sql(),
        name: `${input.name ?? "Browser"} of ${tx.caller.name}`,
      })
      .onConflictDoUpdate({ target: destinations.sessionId, set: current })
      .returning();
    if (before && renewed) await resendOpenNotices(tx, { destinations: thisDevice(tx.caller) });
    return recordChange(tx, before ? "changed" : "added", row);
  });
}
