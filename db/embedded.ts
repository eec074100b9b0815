import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { syncPath } from "@/lib/system/sync";
import type { Database } from "./database";
import { startEngine } from "./embedded-engine";
import { type Client, preparedClients } from "./embedded-prepared";
import { startUpkeep } from "./embedded-upkeep";
import { lockFolder } from "./folder-lock";
import { takingTurns } from "./turns";

/** Recovery may need a new segment of the log, of 16 MiB. */
const ROOM_TO_RECOVER = 20 * 1024 * 1024;
const RETRY_MS = { full: 500, failed: 10_000 };

/** Made aside and then renamed, so that a first start that is interrupted leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await startEngine(draft)).close();
  for (const file of fs.readdirSync(draft, { recursive: true, encoding: "utf8" })) syncPath(path.join(draft, file));
  fs.renameSync(draft, folder);
  syncPath(path.dirname(folder));
}

function hasRoom(folder: string): boolean {
  const { bavail, bsize } = fs.statfsSync(folder);
  return bavail * bsize >= ROOM_TO_RECOVER;
}

export async function openEmbedded(dataFolder: string): Promise<Database> {
  fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dataFolder);
  const folder = path.join(dataFolder, "postgres");
  if (!fs.existsSync(folder)) await create(folder);
  let closed = false;
  let recovering: Promise<void> | undefined;

  async function start() {
    const client = await startEngine(folder, () => {
      void stopUpkeep();
      if (!closed) recovering = recover();
    });
    const stopUpkeep = startUpkeep(client);
    return { client, prepared: preparedClients(client), stopUpkeep };
  }

  /** What Postgres's parent process does after a crash: start again, which replays the log. */
  async function recover(): Promise<void> {
    console.warn(`The embedded database has stopped. It starts again once ${dataFolder} has 20 MiB of room.`);
    for (let pause = RETRY_MS.full; ; ) {
      await sleep(pause);
      if (closed) return;
      try {
        if (!hasRoom(folder)) continue;
        engine = await start();
        recovering = undefined;
        return console.warn("The embedded database has recovered.");
      } catch (error) {
        console.warn(error);
        pause = RETRY_MS.failed;
      }
    }
  }

  let engine = await start();
  // Drizzle calls only these two. They go to the engine of the moment, so that a `Db` outlives a recovery.
  function poolOn(current: () => Client, ready?: () => Promise<void>) {
    const client: Client = {
      query: (...args) => (ready ? ready().then(() => current().query(...args)) : current().query(...args)),
      transaction: (work) => current().transaction(work),
    };
    return drizzle({ client: client as PGlite, casing: "snake_case" });
  }
  const main = poolOn(() => engine.client);
  const takeTurn = takingTurns();
  return {
    kind: "embedded",
    pools: { main, ingest: poolOn(() => engine.prepared.byKey), decisions: main },
    forPages: poolOn(() => engine.client, takeTurn),
    forNow: poolOn(() => engine.prepared.withUsualPlans, takeTurn),
    // The lock admits one process, so there is nobody else to wake.
    notify: async () => {},
    listen: () => {},
    async snapshot(target) {
      const { client } = engine;
      await client.exec("checkpoint");
      // With no query under way, the files are what a crash would leave, and open the same way.
      const options = { recursive: true, mode: fs.constants.COPYFILE_FICLONE };
      await client.transaction(() => fs.promises.cp(folder, path.join(target, "postgres"), options));
    },
    async close() {
      closed = true;
      await recovering;
      await engine.stopUpkeep();
      if (!recovering) {
        // Queued behind any transaction that is under way.
        await engine.client.exec("checkpoint");
        await engine.client.close();
      }
      await unlock();
    },
  };
}
