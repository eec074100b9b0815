import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

/** The parts of PGlite's Emscripten module that the patches below reach into. */
interface Emscripten {
  NODEFS: {
    realPath(node: unknown): string;
    stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  };
  FS: { streams: ({ nfd?: number } | null)[] };
  _PostgresMainLoopOnce(): void;
  stackRestore(pointer: number): void;
}

/** The `status` of what is thrown for an ordinary SQL error, after which Postgres carries on. */
const SQL_ERROR = 100;

export function syncPath(target: string): void {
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
  module: Emscripten | undefined;

  override async init(...args: Parameters<NodeFS["init"]>) {
    const result = await super.init(...args);
    result.emscriptenOpts.preRun?.push((module) => {
      this.module = module as unknown as Emscripten;
      const { NODEFS } = this.module;
      NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
        else fs.fsyncSync(stream.nfd);
        return 0;
      };
    });
    return result;
  }

  /** For an engine that has crashed, and will never close its files. */
  abandon(): void {
    const open = new Set(this.module?.FS.streams.splice(0).flatMap((stream) => stream?.nfd ?? []));
    for (const fd of open) fs.closeSync(fd);
  }
}

/**
 * PGlite swallows a panic of Postgres or a failed fsync. It would then confirm a commit that is not on the disk, or spin
 * for ever in the next query. With this, that query and every later one fail as they would on a lost connection.
 */
function stopAtCrash(client: PGlite, module: Emscripten, onCrash: (cause: unknown) => void): void {
  let crash: Error | undefined;
  const guarded =
    <Args extends unknown[], Result>(call: (...args: Args) => Result) =>
    (...args: Args) => {
      if (crash) throw crash;
      try {
        return call(...args);
      } catch (cause) {
        if (!crash && (cause as { status?: number } | null)?.status !== SQL_ERROR) {
          const message = "The embedded database has stopped. Its disk may be full or failing.";
          crash = Object.assign(new Error(message, { cause }), { code: "57P02" });
          onCrash(cause);
        }
        throw crash ?? cause;
      }
    };
  module._PostgresMainLoopOnce = guarded(module._PostgresMainLoopOnce);
  // The first call in the `catch` that swallows, and so the way out of it.
  module.stackRestore = guarded(module.stackRestore);
  client.execProtocolRawSync = guarded(client.execProtocolRawSync.bind(client));
}

/** Starts Postgres on a folder. After `onCrash` the client is of no more use, and the folder may be started again. */
export async function startEngine(folder: string, onCrash: (cause: unknown) => void = () => {}): Promise<PGlite> {
  const withoutNoFsync = PGlite.defaultStartParams.filter((param) => param !== "-F");
  const startParams = [...withoutNoFsync, "-c", "fsync=on", "-c", "wal_sync_method=fsync"];
  const files = new DurableFS(folder);
  const client = await PGlite.create({ fs: files, startParams }).catch((cause: unknown) => {
    files.abandon();
    const message = `The database in ${path.dirname(folder)} does not open. Check that its disk has room and can be written.`;
    throw new Error(message, { cause });
  });
  stopAtCrash(client, files.module as Emscripten, (cause) => {
    files.abandon();
    onCrash(cause);
  });
  return client;
}
