import fs from "node:fs";
import path from "node:path";
import type { Database } from "@/db/database";
import { openEmbedded } from "@/db/embedded";
import { rootCause } from "@/db/errors";
import { isFolderLocked } from "@/db/folder-lock";
import { readMigrations } from "@/db/migrate";
import { systemClock } from "@/lib/server/platform/clock";
import { readConfig } from "@/lib/server/platform/config";
import { createLog } from "@/lib/server/platform/log";
import { openDatabase } from "@/lib/server/platform/open-database";
import { SIGN_IN_VARIABLE } from "@/lib/server/platform/sign-in-config";
import { isBackup } from "./format";
import { askServer, BACKUP_FILE, withJobFolder } from "./jobs";
import { restoreBackup } from "./restore";
import { writeBackup } from "./write";

// Bundled apart from the CLI, which loads it only for these two commands.

// A mistake in how people sign in stops the server, and must not stop a backup.
const config = readConfig(
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !SIGN_IN_VARIABLE.test(name))),
);

async function using(opening: Promise<Database>, work: (opened: Database) => Promise<number>): Promise<number> {
  const opened = await opening;
  try {
    return await work(opened);
  } catch (error) {
    throw rootCause(error);
  } finally {
    await opened.close();
  }
}

/** Whether a running server holds the embedded database. */
async function isHeld(): Promise<boolean> {
  const { databaseUrl, dataFolder } = config;
  const owner = databaseUrl ? undefined : fs.statSync(dataFolder, { throwIfNoEntry: false })?.uid;
  if (owner === undefined) return false;
  // Files made by another user, root above all, would lock the server out of its own data.
  if (owner !== (process.getuid?.() ?? owner)) throw new Error(`Run this as the user who owns ${dataFolder}.`);
  return isFolderLocked(dataFolder);
}

/** Where the backup goes, with links resolved. It is renamed into place, which would destroy whatever else is there. */
function targetOf(file: string): string {
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (!found) {
    const folder = file.endsWith(path.sep) ? file : path.dirname(file);
    if (!fs.existsSync(folder)) throw new Error(`There is no folder ${folder} to write to.`);
    return file;
  }
  if (found.isDirectory())
    throw new Error(`${file} is a folder. Name a file, such as ${path.join(file, "my.backup")}.`);
  if (!found.isFile() || (found.size > 0 && !isBackup(file)))
    throw new Error(`${file} exists and is not a Loopwatch backup. Choose another name.`);
  return fs.realpathSync(file);
}

export async function backup(file: string): Promise<number> {
  const target = targetOf(file);
  const { databaseUrl, dataFolder } = config;
  if (!databaseUrl && !fs.existsSync(path.join(dataFolder, "postgres"))) {
    throw new Error(
      `There is no Loopwatch data in ${dataFolder}. Give the same --data, or DATABASE_URL, as the server has.`,
    );
  }
  const write = ({ pools }: Database) => writeBackup(pools.main, target);
  if (!(await isHeld())) return using(openDatabase(config, createLog(process.env)), write);
  // Copying the files holds the server up far less than reading every row would.
  return withJobFolder(dataFolder, async (folder) => {
    await askServer(folder, { kind: "snapshot" }, isHeld);
    return using(openEmbedded(folder), write);
  });
}

export async function restore(file: string, replace: boolean): Promise<number> {
  const { dataFolder, migrationsFolder } = config;
  if (!(await isHeld()))
    return using(openDatabase(config, createLog(process.env)), ({ pools }) =>
      restoreBackup({ db: pools.main, clock: systemClock }, file, readMigrations(migrationsFolder), replace),
    );
  return withJobFolder(dataFolder, (folder) => {
    fs.copyFileSync(file, path.join(folder, BACKUP_FILE));
    return askServer(folder, { kind: "restore", replace }, isHeld);
  });
}
