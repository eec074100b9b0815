import path from "node:path";
import { pathToFileURL } from "node:url";

/** The package's folder. This file is bundled into dist/. */
export const ROOT = path.join(__dirname, "..");

/** Loads one of the server's own bundles, which read their settings from the environment. */
export function loadBuilt<T>(name: string, dataFolder: string): Promise<T> {
  Object.assign(process.env, { LOOPWATCH_DATA: dataFolder, LOOPWATCH_MIGRATIONS: path.join(ROOT, "db", "migrations") });
  return import(pathToFileURL(path.join(ROOT, "dist", "server", name)).href);
}
