import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const PINS = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, "package.json"), "utf8"));

/** A folder for these very versions, so that checkouts can share it. */
function folderFor(name, versions) {
  const digest = createHash("sha256").update(JSON.stringify(versions)).digest("hex").slice(0, 12);
  return path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "loopwatch", `${name}-${digest}`);
}

export const NODE_CACHE = folderFor("frameworks-node", PINS.dependencies);
export const PYTHON_CACHE = folderFor("frameworks-python", PINS.condaForge);

/** Written last, so that an install that was cut short is done again. */
export const stampOf = (folder) => path.join(folder, "installed");
export const isInstalled = (folder) => fs.existsSync(stampOf(folder));
