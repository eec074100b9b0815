import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Context } from "@/lib/server/context/context";

const TIMEOUT_MS = 3000;

export async function databaseAnswers(ctx: Context): Promise<boolean> {
  const answer = async () => Boolean(await ctx.db.execute(sql`select 1`));
  return Promise.race([answer().catch(() => false), sleep(TIMEOUT_MS, false, { ref: false })]);
}
