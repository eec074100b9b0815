import path from "node:path";
import { rootCause } from "@/db/errors";
import { readMigrations } from "@/db/migrate";
import type { ServerContext } from "@/lib/server/context/context";
import { CHANGED } from "@/lib/server/platform/bus";
import { BACKUP_FILE, doJobs } from "./jobs";
import { restoreBackup } from "./restore";

/** The server's side of `backup` and `restore`, on the embedded database. */
export async function sweepBackupJobs(ctx: ServerContext): Promise<void> {
  const { snapshot } = ctx.database;
  if (!snapshot) return;
  const { dataFolder, migrationsFolder } = ctx.config;
  await doJobs(dataFolder, async ({ kind, replace = false }, folder) => {
    try {
      if (kind === "snapshot") return await snapshot(folder).then(() => ({ rows: 0 }));
      const rows = await restoreBackup(ctx, path.join(folder, BACKUP_FILE), readMigrations(migrationsFolder), replace);
      ctx.bus.emit([CHANGED]);
      return { rows };
    } catch (error) {
      return { error: rootCause(error).message };
    }
  });
}
