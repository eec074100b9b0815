import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { db } from "@/db/database";
import { settings } from "@/db/schema/access";

/** Not for good, since a restore brings other secrets. */
const REMEMBER_MS = 1000;
const known = new Map<string, { secret: string; until: number }>();

/** A secret that is made on first use and kept in the database, so that every server process has the same. */
export async function sharedSecret(name: string, make = () => randomBytes(32).toString("base64url")): Promise<string> {
  const key = `secret.${name}`;
  const remembered = known.get(key);
  if (remembered && remembered.until > Date.now()) return remembered.secret;
  const [stored] = await db().select().from(settings).where(eq(settings.key, key));
  if (!stored) {
    await db().insert(settings).values({ key, value: make() }).onConflictDoNothing();
    return sharedSecret(name, make);
  }
  known.set(key, { secret: String(stored.value), until: Date.now() + REMEMBER_MS });
  return String(stored.value);
}
