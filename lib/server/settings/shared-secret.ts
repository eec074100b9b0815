import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { settings } from "@/db/schema/access";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";

/** Short, since a restore brings other secrets. */
const CACHE_MS = 1000;
const cacheOf = serverState("shared secrets", () => new Map<string, { secret: string; until: number }>());

const randomSecret = () => randomBytes(32).toString("base64url");

/** A secret that is made on first use and kept in the database, so that every server process has the same. */
export async function sharedSecret(ctx: Context, name: string, make = randomSecret): Promise<string> {
  const key = `secret.${name}`;
  const cached = cacheOf(ctx).get(key);
  if (cached && cached.until > performance.now()) return cached.secret;
  const [stored] = await ctx.db.select().from(settings).where(eq(settings.key, key));
  if (!stored) {
    await ctx.db.insert(settings).values({ key, value: make() }).onConflictDoNothing();
    return sharedSecret(ctx, name, make);
  }
  cacheOf(ctx).set(key, { secret: String(stored.value), until: performance.now() + CACHE_MS });
  return String(stored.value);
}
