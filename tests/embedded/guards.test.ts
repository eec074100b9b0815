import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { openEmbedded } from "@/db/embedded";
import { upkeep } from "@/db/embedded-upkeep";
import { lockFolder } from "@/db/folder-lock";
import { apiOf } from "../support/api";
import { removeFolder, tempFolder } from "../support/process";
import { startServer } from "../support/server";

function folder() {
  const made = tempFolder();
  onTestFinished(() => removeFolder(made));
  return made;
}

test("each commit is synced to the disk", async () => {
  const database = await openEmbedded(folder());
  const { main } = database.lanes;
  await main.execute(sql`create table t (n int)`);
  const synced = vi.spyOn(fs, "fsyncSync");
  for (let n = 0; n < 20; n++) await main.execute(sql`insert into t values (${n})`);
  expect(synced.mock.calls.length).toBeGreaterThanOrEqual(20);
  synced.mockRestore();
  await database.close();
});

test("upkeep makes the room of dead rows reusable, and checkpoints", async () => {
  const client = await PGlite.create();
  const one = async (query: string) => Object.values((await client.query(query)).rows[0])[0];
  await client.exec(
    `create schema loopwatch; create table loopwatch.t as select repeat('x', 200) from generate_series(1, 10000); delete from loopwatch.t`,
  );
  const checkpoint = await one("select checkpoint_lsn from pg_control_checkpoint()");
  expect(await one("select pg_relation_size('loopwatch.t')::int")).toBeGreaterThan(1_000_000);
  await upkeep(client)();
  expect(await one("select pg_relation_size('loopwatch.t')::int")).toBe(0);
  expect(await one("select checkpoint_lsn from pg_control_checkpoint()")).not.toBe(checkpoint);
  await client.close();
});

test.each(["short", "long-".repeat(30)])(
  "of several that lock a folder at once one at most gets it (%#)",
  async (name) => {
    const data = path.join(folder(), name);
    fs.mkdirSync(data);
    const claims = await Promise.allSettled([1, 2, 3].map(() => lockFolder(data)));
    const held = claims.filter((claim) => claim.status === "fulfilled");
    expect(held.length).toBeLessThanOrEqual(1);
    for (const claim of held) await claim.value();
    const unlock = await lockFolder(data);
    await expect(lockFolder(data)).rejects.toThrow(/Another Loopwatch server/);
    await unlock();
  },
);

test("a second server on the same folder is refused, kill -9 frees the folder, and SIGTERM ends an open wait", async () => {
  const server = await startServer();
  onTestFinished(server.dispose);
  const own = apiOf(server.url);
  await expect(startServer({ args: ["--data", server.data] })).rejects.toThrow(/Another Loopwatch server is using/);
  const { id } = await own.ask("run");
  await server.restart();

  const waiting = own.agent.get(`requests/${id}?wait=55`);
  await vi.waitUntil(async () => (await own.request(id)).lastPolledAt, 30_000);
  expect(await server.stop()).toBe(0);
  expect((await waiting).body.status).toBe("pending");
});
