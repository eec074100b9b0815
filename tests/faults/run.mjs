// Runs the fault tests in a mount namespace of their own where one can be made, so that no mount outlives them.
import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";

const root = path.join(import.meta.dirname, "..", "..");
const vitest = [
  process.execPath,
  path.join(root, "node_modules", "vitest", "vitest.mjs"),
  ...["run", "--config", path.join(import.meta.dirname, "vitest.config.ts"), ...process.argv.slice(2)],
];
// Not mapped to root, as whom Postgres refuses to run.
const flags = ["--mount", ...(process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"])];
const canMount = spawnSync("unshare", [...flags, "mount", "-t", "tmpfs", "tmpfs", os.tmpdir()]).status === 0;
if (!canMount) console.warn("Skipping the full disk, which needs Linux and the right to run `unshare --mount`.");

const [command, ...args] = canMount ? ["unshare", ...flags, ...vitest] : vitest;
const env = { ...process.env, LOOPWATCH_TEST_MOUNTS: canMount ? "1" : "" };
process.exit(spawnSync(command, args, { cwd: root, env, stdio: "inherit" }).status ?? 1);
