import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { apiOf } from "../../support/api";
import { startPostgres } from "../../support/postgres";
import { removeFolder, tempFolder } from "../../support/process";
import { addDestination, startReceiver } from "../../support/receiver";
import { startServer } from "../../support/server";
import { canMount, onPostgres } from "./settings";

/** A folder for a database, on a small file system of its own where one can be made. */
export function makeDisk() {
  const root = tempFolder("disk");
  if (canMount) execFileSync("mount", ["-t", "tmpfs", "-o", "size=300m,mode=755", "tmpfs", root]);
  else fs.chmodSync(root, 0o755);
  const [folder, ballast] = [path.join(root, "data"), path.join(root, "ballast")];
  fs.mkdirSync(folder, { mode: 0o700 });
  return {
    folder,
    fill() {
      if (!canMount) throw new Error("This is not the tests' own file system.");
      try {
        for (;;) fs.appendFileSync(ballast, Buffer.alloc(4 * 1024 * 1024));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
      }
    },
    free: () => fs.rmSync(ballast, { force: true }),
    remove() {
      if (canMount) execFileSync("umount", ["--lazy", root]);
      removeFolder(root);
    },
  };
}

/** A server, its database and a webhook's receiver, with a tally of what they went through. */
export async function startSite() {
  const disk = makeDisk();
  const cluster = onPostgres ? await startPostgres({ durable: true, folder: disk.folder }) : null;
  const server = await startServer(cluster ? { databaseUrl: cluster.url } : { args: ["--data", disk.folder] });
  const receiver = await startReceiver();
  const inbox = receiver.inbox();
  await addDestination(server.url, inbox.url);
  return {
    disk,
    cluster,
    server,
    inbox,
    api: apiOf(server.url),
    /** Requests that nobody answers, so that each must be notified. */
    unanswered: [] as string[],
    decided: [] as string[],
    tally: { events: 0, repeatedEvents: 0, unavailable: 0 },
    async dispose() {
      await server.dispose();
      await cluster?.dispose();
      receiver.close();
      disk.remove();
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;
