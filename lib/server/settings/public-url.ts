import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { settings } from "@/db/schema/access";
import type { Context } from "@/lib/server/context/context";
import { readSetting, saveSetting } from "./values";

const KEY = "publicUrl";

export const savedAddress = z.object({
  url: z.url({ protocol: /^https?$/ }),
  /** The address is this machine's name in Tailscale, and was not typed. */
  fromTailscale: z.boolean(),
  /** The entry that `loopwatch phone` added to `tailscale serve`, which is the only one that it may remove. */
  added: z.object({ port: z.number(), target: z.string() }).nullable(),
});
export type SavedAddress = z.infer<typeof savedAddress>;

export const readSavedAddress = async (ctx: Context) => (await readSetting<SavedAddress>(ctx, KEY)) ?? null;

/** Null forgets it. It takes effect in each server process at its next `followPublicUrl`. */
export async function saveAddress(ctx: Context, address: SavedAddress | null): Promise<void> {
  if (address) await saveSetting(ctx, KEY, address);
  else await ctx.db.delete(settings).where(eq(settings.key, KEY));
}

/** Whether the saved address differs from the one that this process uses. */
export const addressHasChanged = ({ config }: Context) =>
  sql`(select ${settings.value} ->> 'url' from ${settings} where ${settings.key} = ${KEY}) is distinct from ${config.publicUrl}::text`;

/** Every request needs the address, so each server process keeps it in its config, and reads it again in a sweep. */
export async function followPublicUrl(ctx: Context): Promise<void> {
  ctx.config.publicUrl = ctx.config.fixedPublicUrl ?? (await readSavedAddress(ctx))?.url ?? null;
}
