import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { DurableFS, stopAtCrash } from "@/lib/patches/pglite";

/** Starts Postgres on a folder. After `onCrash` the client is of no more use, and the folder may be started again. */
export async function startEngine(folder: string, onCrash: (cause: unknown) => void = () => {}): Promise<PGlite> {
  const withoutNoFsync = PGlite.defaultStartParams.filter((param) => param !== "-F");
  const startParams = [...withoutNoFsync, "-c", "fsync=on", "-c", "wal_sync_method=fsync"];
  const files = new DurableFS(folder);
  const client = await PGlite.create({ fs: files, startParams }).catch((cause: unknown) => {
    files.closeOpenFiles();
    const message = `The database in ${path.dirname(folder)} does not open. Check that its disk has room and can be written.`;
    throw new Error(message, { cause });
  });
  stopAtCrash(client, files, (cause) => {
    files.closeOpenFiles();
    onCrash(cause);
  });
  return client;
}
