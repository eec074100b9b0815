import path from "node:path";
import { database } from "@/db/database";
import { rootCause } from "@/db/errors";
import { readMigrations } from "@/db/migrate";
import { CHANGED, wake } from "@/db/wake";
import { serverConfig } from "@/lib/server/config";
import { BACKUP_FILE, doJobs } from "./jobs";
import { restoreBackup } from "./restore";

/** The server's side of `backup` and `restore`, on the embedded database. */
export async function sweepBackupJobs(): Promise<void> {
  const { snapshot, lanes } = database();
  if (!snapshot) return;
  const { dataFolder, migrationsFolder } = serverConfig();
  await doJobs(dataFolder, async ({ kind, replace = false }, folder) => {
    try {
      if (kind === "snapshot") return await snapshot(folder).then(() => ({ rows: 0 }));
      const rows = await restoreBackup(
        lanes.main,
        path.join(folder, BACKUP_FILE),
        readMigrations(migrationsFolder),
        replace,
      );
      wake([CHANGED]);
      return { rows };
    } catch (error) {
      return { error: rootCause(error).message };
    }
  });
}
