import { PGlite } from "@electric-sql/pglite";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/pglite";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/db/migrate";
import { projects } from "@/db/schema/access";
import { rowsOf } from "@/db/sql";
import { advanceOf, appendEntries } from "@/lib/runs/log/append";
import { lockRunsByKey } from "@/lib/runs/log/lock";

const draftOf = (id, body) => ({ id, at: Date.now(), seq: 0, receivedAt: Date.now(), origin: "event", body });

async function logRowsRead(tx) {
  const [{ rows }] = await rowsOf(
    tx,
    sql`select (seq_tup_read + idx_tup_fetch)::int as rows from pg_stat_xact_user_tables where relname = 'run_log'`,
  );
  return rows;
}

test("after many runs of one entry, adding to a long run does not read it", async () => {
  const client = await PGlite.create();
  onTestFinished(() => client.close());
  const db = drizzle({ client, casing: "snake_case" });
  await migrate(db, "db/migrations");
  const [project] = await db.insert(projects).values({ name: "Plans" }).returning();
  const append = async (tx, keys, drafts) => {
    const advances = (await lockRunsByKey(tx, project.id, keys)).map(advanceOf);
    await appendEntries(
      tx,
      advances.flatMap((advance) => drafts.map((draft) => ({ advance, draft }))),
    );
  };
  const calls = (prefix, count, body = {}) =>
    Array.from({ length: count }, (_, n) =>
      draftOf(`${prefix}-${n}`, { type: "tool.finished", call: `${prefix}-${n}`, output: "x".repeat(600), ...body }),
    );

  const keys = Array.from({ length: 400 }, (_, n) => `short-${n}`);
  await append(db, keys, [draftOf("start", { type: "run.started" })]);
  await client.exec("vacuum analyze");
  for (let batch = 0; batch < 4; batch++) await append(db, ["long"], calls(`old-${batch}`, 50));

  await db.transaction(async (tx) => {
    const before = await logRowsRead(tx);
    await append(tx, ["long"], [...calls("new", 20), ...calls("again", 1, { call: "old-0-0" })]);
    expect((await logRowsRead(tx)) - before).toBeLessThan(100);
  });
  expect(await rowsOf(db, sql`select count(*)::int from loopwatch.run_log where superseded`)).toEqual([{ count: 1 }]);
});
