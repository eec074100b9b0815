import { and, eq, sql } from "drizzle-orm";
import { settings } from "@/db/schema/access";
import { toJson } from "@/db/schema/base";
import type { Context } from "@/lib/server/context/context";

export async function readSetting<T>(ctx: Context, key: string): Promise<T | undefined> {
  const [row] = await ctx.db.select().from(settings).where(eq(settings.key, key));
  return row?.value as T | undefined;
}

export async function saveSetting(ctx: Context, key: string, value: unknown): Promise<void> {
  await ctx.db.insert(settings).values({ key, value }).onConflictDoUpdate({ target: settings.key, set: { value } });
}

/** Only if it still has this value: another server may have saved a new one. */
export async function deleteSetting(ctx: Context, key: string, value: unknown): Promise<void> {
  await ctx.db.delete(settings).where(and(eq(settings.key, key), sql`${settings.value}::text = ${toJson(value)}`));
}
