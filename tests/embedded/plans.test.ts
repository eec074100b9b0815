import { inArray, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/pglite";
import { expect, test } from "vitest";
import { preparedClients } from "@/db/embedded-prepared";
import { migrate } from "@/db/migrate";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import { systemClock } from "@/lib/server/platform/clock";
import { appendEntries } from "@/lib/server/runs/log/append";
import { lockRunsByKey } from "@/lib/server/runs/log/lock";
import { emptyPGlite } from "../support/in-process/pglite";

const draftOf = (id, body) => ({ id, at: Date.now(), seq: 0, receivedAt: Date.now(), origin: "event", body });

async function logRowsRead(tx) {
  const [{ rows }] = await rowsOf(
    tx,
    sql`select (seq_tup_read + idx_tup_fetch)::int as rows from pg_stat_xact_user_tables where relname = 'run_log'`,
  );
  return rows;
}

test("after many runs of one entry, adding to a long run does not read it", async () => {
  const client = await emptyPGlite();
  const db = drizzle({ client, casing: "snake_case" });
  await migrate(db, "db/migrations");
  const [project] = await db.insert(projects).values({ name: "Plans" }).returning();
  const append = async (db, keys, drafts) => {
    const tx = { db, clock: systemClock, caller: { kind: "server" }, state: new Map() };
    const openRuns = (await lockRunsByKey(tx, project.id, keys)).map((run) => ({ run, added: [], superseded: [] }));
    await appendEntries(
      tx,
      openRuns.flatMap((open) => drafts.map((draft) => ({ open, draft }))),
    );
    await db
      .update(runs)
      .set({ arrivals: sql`arrivals + ${drafts.length}` })
      .where(inArray(runs.key, keys));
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

test("a kept plan that was made for a small table does not read it whole once it has grown", async () => {
  const client = await emptyPGlite();
  const prepared = preparedClients(client).byKey;
  await client.exec("create table marks (id int primary key); insert into marks values (0); analyze marks");
  const find = "select id from marks where id = $1";
  for (let n = 0; n < 8; n++) await prepared.query(find, [0]);
  await client.exec("insert into marks select generate_series(1, 1000)");

  await prepared.transaction(async (tx) => {
    const scanned = "select seq_tup_read::int from pg_stat_xact_user_tables where relname = 'marks'";
    const before = (await tx.query(scanned)).rows;
    expect((await tx.query(find, [500])).rows).toEqual([{ id: 500 }]);
    expect((await tx.query(scanned)).rows).toEqual(before);
  });
  const kept = await client.query("select generic_plans::int from pg_prepared_statements where statement = $1", [find]);
  expect(kept.rows).toEqual([{ generic_plans: 4 }]);
  expect((await client.query("show enable_seqscan")).rows).toEqual([{ enable_seqscan: "on" }]);
});

test("a prepared query never runs inside another caller's transaction", async () => {
  const client = await emptyPGlite();
  const { byKey, withUsualPlans } = preparedClients(client);
  await client.exec("create table marks (id int)");
  let read: unknown;
  const undone = byKey.transaction(async (tx) => {
    await tx.query("insert into marks values (1)");
    read = withUsualPlans.query("select id from marks");
    await new Promise(setImmediate);
    throw new Error("Undo it.");
  });
  await expect(undone).rejects.toThrow("Undo it.");
  expect(await read).toMatchObject({ rows: [] });
});

test.each(["byKey", "withUsualPlans"])(
  "prepared statements outlast errors, and only so many are kept: %s",
  async (kind) => {
    const client = await emptyPGlite();
    const prepared = preparedClients(client)[kind];
    await client.exec("create table marks (id int primary key)");
    const insert = "insert into marks values ($1)";
    const together = prepared.transaction((tx) => Promise.all([1, 1, 2].map((id) => tx.query(insert, [id]))));
    await expect(together).rejects.toMatchObject({ code: "23505" });
    await expect(prepared.query("select from nowhere")).rejects.toMatchObject({ code: "42P01" });
    await expect(prepared.query(insert, ["one"])).rejects.toMatchObject({ code: "22P02" });
    for (let n = 0; n < 250; n++) await prepared.query(`select ${n}`);

    await prepared.query(insert, [3]);
    expect((await client.query("select id from marks")).rows).toEqual([{ id: 3 }]);
    expect((await client.query("select count(*)::int from pg_prepared_statements")).rows).toEqual([{ count: 200 }]);
  },
);
