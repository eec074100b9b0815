import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { openEmbedded } from "../../db/embedded";
import { migrate, readMigrations } from "../../db/migrate";
import { ROOT, removeFolder } from "./process";

export const MIGRATIONS = path.join(ROOT, "db", "migrations");

/** A migrated, empty data folder to copy. Making one takes ten times as long as opening one, so it is cached. */
export async function dataTemplate(): Promise<string> {
  const { devDependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
  const madeOf = [devDependencies["@electric-sql/pglite"], ...readMigrations(MIGRATIONS).map(({ hash }) => hash)];
  const caches = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "loopwatch");
  const template = path.join(caches, `data-${createHash("sha256").update(madeOf.join()).digest("hex").slice(0, 12)}`);
  if (fs.existsSync(template)) return template;

  fs.mkdirSync(caches, { recursive: true });
  const draft = fs.mkdtempSync(`${template}-`);
  try {
    const database = await openEmbedded(draft);
    await migrate(database.pools.main, MIGRATIONS).finally(() => database.close());
    fs.renameSync(draft, template);
  } catch (error) {
    // Another run of the tests may have got there first.
    if (!fs.existsSync(template)) throw error;
  } finally {
    removeFolder(draft);
  }
  return template;
}
