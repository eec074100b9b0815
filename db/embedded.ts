import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { drizzle } from "drizzle-orm/pglite";
import type { Database } from "./database";
import { startUpkeep } from "./embedded-upkeep";
import { lockFolder } from "./folder-lock";

/** The parts of Emscripten's file system that the patch below reaches into. */
interface Emscripten {
  NODEFS: {
    realPath(node: unknown): string;
    stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  };
}

function syncPath(target: string): void {
  // Windows cannot open a folder, and needs no sync of one.
  if (process.platform === "win32" && fs.statSync(target).isDirectory()) return;
  const fd = fs.openSync(target, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** PGlite's own fsync does nothing, so a commit would not survive a power cut. A test counts the real calls. */
class DurableFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>) {
    const result = await super.init(...args);
    result.emscriptenOpts.preRun?.push((module) => {
      const { NODEFS } = module as unknown as Emscripten;
      NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
        else fs.fsyncSync(stream.nfd);
        return 0;
      };
    });
    return result;
  }
}

function start(folder: string): Promise<PGlite> {
  const withoutNoFsync = PGlite.defaultStartParams.filter((param) => param !== "-F");
  const startParams = [...withoutNoFsync, "-c", "fsync=on", "-c", "wal_sync_method=fsync"];
  return PGlite.create({ fs: new DurableFS(folder), startParams });
}

/** Made aside and then renamed, so that a first start that is interrupted leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await start(draft)).close();
  for (const file of fs.readdirSync(draft, { recursive: true, encoding: "utf8" })) syncPath(path.join(draft, file));
  fs.renameSync(draft, folder);
  syncPath(path.dirname(folder));
}

export async function openEmbedded(dataFolder: string): Promise<Database> {
  fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dataFolder);
  const folder = path.join(dataFolder, "postgres");
  if (!fs.existsSync(folder)) await create(folder);
  const client = await start(folder);
  const stopUpkeep = startUpkeep(client);
  const only = drizzle({ client, casing: "snake_case" });
  return {
    kind: "embedded",
    lanes: { main: only, ingest: only, decisions: only },
    // The lock admits one process, so there is nobody else to wake.
    notify: async () => {},
    listen: () => {},
    async snapshot(target) {
      await client.exec("checkpoint");
      // With no query under way, the files are what a crash would leave, and open the same way.
      const options = { recursive: true, mode: fs.constants.COPYFILE_FICLONE };
      await client.transaction(() => fs.promises.cp(folder, path.join(target, "postgres"), options));
    },
    async close() {
      stopUpkeep();
      // Queued behind any transaction that is under way.
      await client.exec("checkpoint");
      await client.close();
      await unlock();
    },
  };
}
