import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startUpkeep, upkeep } from "@/db/embedded-upkeep";
import { lockFolder } from "@/db/folder-lock";
import { emptyPGlite } from "../support/in-process/pglite";
import { removeFolder, tempFolder } from "../support/process";

function folder() {
  const made = tempFolder();
  onTestFinished(() => removeFolder(made));
  return made;
}

test("upkeep makes the room of dead rows reusable, and checkpoints", async () => {
  const client = await emptyPGlite();
  const one = async (query: string) => Object.values((await client.query(query)).rows[0])[0];
  await client.exec(
    `create schema loopwatch; create table loopwatch.t as select repeat('x', 200) from generate_series(1, 10000); delete from loopwatch.t`,
  );
  const checkpoint = await one("select checkpoint_lsn from pg_control_checkpoint()");
  expect(await one("select pg_relation_size('loopwatch.t')::int")).toBeGreaterThan(1_000_000);
  await upkeep(client)();
  expect(await one("select pg_relation_size('loopwatch.t')::int")).toBe(0);
  expect(await one("select checkpoint_lsn from pg_control_checkpoint()")).not.toBe(checkpoint);
});

test("upkeep that fell due during a long transaction ends before the database is closed", async () => {
  const client = await emptyPGlite();
  await client.exec("create schema loopwatch");
  const lastCheckpoint = async () => (await client.query("select checkpoint_lsn from pg_control_checkpoint()")).rows;
  const before = await lastCheckpoint();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const stop = startUpkeep(client);
  await client.transaction(async () => vi.advanceTimersByTime(60_000));
  await stop();
  expect(await lastCheckpoint()).not.toEqual(before);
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
