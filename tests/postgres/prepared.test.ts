import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openPostgres } from "@/db/postgres";
import { shared } from "../support/shared";

async function keptBy(prepare: boolean) {
  const database = await openPostgres(shared.databaseUrl, { prepare, notify: false, onDeaf() {} });
  onTestFinished(() => database.close());
  return database.pools.decisions.transaction(async (tx) => {
    for (let n = 0; n < 8; n++) await tx.execute(sql`select ${n}::int as marker`);
    const kept = await tx.execute(
      sql`select custom_plans::int from pg_prepared_statements where statement like '%int as marker'`,
    );
    return [...kept];
  });
}

test("a statement is prepared once, and planned for each call", async () => {
  expect(await keptBy(true)).toEqual([{ custom_plans: 8 }]);
});

test("nothing is prepared when that is turned off", async () => {
  expect(await keptBy(false)).toEqual([]);
});
