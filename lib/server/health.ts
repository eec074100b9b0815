import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { db } from "@/db/database";

const PATIENCE_MS = 3000;

export async function databaseAnswers(): Promise<boolean> {
  const answer = async () => Boolean(await db().execute(sql`select 1`));
  return Promise.race([answer().catch(() => false), sleep(PATIENCE_MS, false, { ref: false })]);
}
