import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { db } from "@/db/database";
import { settings } from "@/db/schema/access";

const known = new Map<string, string>();

/** A secret that is made on first use and kept in the database, so that every server process has the same. */
export async function sharedSecret(name: string, make = () => randomBytes(32).toString("base64url")): Promise<string> {
  const key = `secret.${name}`;
  while (!known.has(key)) {
    const [stored] = await db().select().from(settings).where(eq(settings.key, key));
    if (stored) known.set(key, String(stored.value));
    else await db().insert(settings).values({ key, value: make() }).onConflictDoNothing();
  }
  return known.get(key) as string;
}
