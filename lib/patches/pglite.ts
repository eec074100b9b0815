import fs from "node:fs";
import type { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { syncOpenFile, syncPath } from "@/lib/system/sync";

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

/** PGlite's own fsync does nothing, so a commit would not survive a power cut. */
export class DurableFS extends NodeFS {
  module: Emscripten | undefined;

  override async init(...args: Parameters<NodeFS["init"]>) {
    const result = await super.init(...args);
    result.emscriptenOpts.preRun?.push((module) => {
      this.module = module as unknown as Emscripten;
      const { NODEFS } = this.module;
      NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
        else syncOpenFile(stream.nfd, () => NODEFS.realPath(stream.node));
        return 0;
      };
    });
    return result;
  }

  /** Closes the files that a crashed engine has left open. */
  closeOpenFiles(): void {
    const open = new Set(this.module?.FS.streams.splice(0).flatMap((stream) => stream?.nfd ?? []));
    for (const fd of open) fs.closeSync(fd);
  }
}

/**
 * PGlite swallows a panic of Postgres or a failed fsync. It would then confirm a commit that is not on the disk, or spin
 * for ever in the next query. With this, that query and every later one fail as they would on a lost connection.
 */
export function stopAtCrash(client: PGlite, files: DurableFS, onCrash: (cause: unknown) => void): void {
  const module = files.module as Emscripten;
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
  // PGlite's `catch` calls this first, so throwing from it keeps that `catch` from swallowing the crash.
  module.stackRestore = guarded(module.stackRestore);
  client.execProtocolRawSync = guarded(client.execProtocolRawSync.bind(client));
}
