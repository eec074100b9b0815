import { ECDH } from "node:crypto";
import { and, eq, ne, type SQL, sql } from "drizzle-orm";
import { sessions } from "@/db/schema/access";
import { destinations } from "@/db/schema/notify";
import { transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { problem, Refusal } from "@/lib/http/problem";
import { canonicalJson } from "@/lib/protocol/json";
import {
  DEFAULT_PREFERENCES,
  type Destination,
  type Preferences,
  type PushStanding,
  type SubscriptionInput,
} from "@/lib/protocol/notify";
import { isPublicHttps, isTrusted } from "./channels/push/endpoint";
import { vapidKeys } from "./channels/push/vapid";
import { describeDestination, listDestinations, recordChange } from "./destinations";

/** A personal token is no device, and matches nothing. */
export const thisDevice = ({ via }: Person): SQL => eq(destinations.sessionId, via.id);

export const notSubscribed = () =>
  problem(404, "not_subscribed", "Push is not on for this browser. Turn it on under Settings, Notifications.");

export async function pushStandingOf(person: Person): Promise<PushStanding> {
  const [device = null] = await listDestinations(thisDevice(person));
  return { publicKey: (await vapidKeys()).publicKey, device };
}

function refuseUnfit({ via }: Person, { endpoint, keys }: SubscriptionInput): void {
  if (via.kind !== "session") {
    throw new Refusal(422, "not_a_browser", "A push subscription belongs to a signed-in browser, not to a token.");
  }
  if (!isPublicHttps(endpoint) && !isTrusted(endpoint)) {
    throw new Refusal(422, "endpoint_not_public", "A push endpoint must be a public HTTPS address.");
  }
  try {
    ECDH.convertKey(Buffer.from(keys.p256dh, "base64url"), "prime256v1");
  } catch (cause) {
    throw new Refusal(422, "invalid_key", "`keys.p256dh` is not a P-256 public key. Subscribe again.", { cause });
  }
}

/** Quiet hours travel with the device. */
function inZone(preferences: Preferences, timeZone: string | undefined): Preferences {
  const { quietHours } = preferences;
  return quietHours && timeZone ? { ...preferences, quietHours: { ...quietHours, timeZone } } : preferences;
}

/** The app repeats this each time it opens, so the same subscription again changes nothing. */
export function subscribe(person: Person, input: SubscriptionInput): Promise<Destination> {
  refuseUnfit(person, input);
  const sessionId = person.via.id;
  const address = { channel: "push" as const, url: input.endpoint, keys: input.keys };
  return transact("main", async (tx) => {
    // Two tabs may open at once.
    const [session] = await tx.select().from(sessions).where(eq(sessions.id, sessionId)).for("no key update");
    if (!session) throw new Refusal(401, "unauthorized", "This browser was signed out. Sign in again.");
    const [before] = await tx.select().from(destinations).where(thisDevice(person)).for("no key update");
    const preferences = inZone(before?.preferences ?? DEFAULT_PREFERENCES, input.timeZone);
    const renewed = !before || canonicalJson(before.address) !== canonicalJson(address);
    if (!renewed && canonicalJson(before.preferences) === canonicalJson(preferences))
      return describeDestination(before);

    // A browser that signed in again without signing out would otherwise get everything twice.
    await tx
      .delete(destinations)
      .where(and(ne(destinations.sessionId, sessionId), sql`${destinations.address} ->> 'url' = ${address.url}`));
    const current = { address, preferences, origin: person.baseUrl, ...(renewed && { deadAt: null, problem: null }) };
    const [row] = await tx
      .insert(destinations)
      .values({ ...current, sessionId, name: `${input.name ?? "Browser"} of ${person.name}` })
      .onConflictDoUpdate({ target: destinations.sessionId, set: current })
      .returning();
    return recordChange(tx, person, before ? "changed" : "added", row);
  });
}
