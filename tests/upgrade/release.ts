import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ROOT } from "../support/process.ts";

/** Release 0.1.0. */
export const COMMIT = "d219db1ce9143346259e022b68670244d4504642";

const named = process.env.LOOPWATCH_TEST_RELEASE;
const caches = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "loopwatch");

/** The release's built checkout. */
export const RELEASE = named ? path.resolve(named) : path.join(caches, `release-${COMMIT.slice(0, 12)}`);

/** The last file that its build writes. */
const isBuilt = () => fs.existsSync(path.join(RELEASE, "dist", "server.stamp"));

/** Builds the release from git's history, unless that is done. False when the history does not hold it. */
export function ensureRelease(): boolean {
  if (isBuilt()) return true;
  if (named)
    throw new Error(`LOOPWATCH_TEST_RELEASE names ${RELEASE}, which is not built. Run \`npm run build\` there.`);
  if (spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`], { cwd: ROOT }).status !== 0) return false;
  fs.mkdirSync(RELEASE, { recursive: true });
  const input = execFileSync("git", ["archive", COMMIT], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync("tar", ["-xf", "-"], { cwd: RELEASE, input });
  // Vitest has set NODE_ENV, which would change the build.
  const env = { ...process.env, NODE_ENV: undefined };
  execFileSync(process.execPath, [path.join(RELEASE, "scripts", "ensure-built.mjs")], { env, stdio: "inherit" });
  return true;
}
