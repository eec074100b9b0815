// Installs the pinned CLIs into a cache, then runs their tests in a network that has only loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const here = import.meta.dirname;

function installClis() {
  const pins = fs.readFileSync(path.join(here, "clis", "package.json"));
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  const folder = path.join(
    cache,
    "loopwatch",
    `harnesses-${createHash("sha256").update(pins).digest("hex").slice(0, 12)}`,
  );
  const done = path.join(folder, "installed");
  if (fs.existsSync(done)) return folder;
  console.error(`Installing the agent CLIs into ${folder}…`);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), pins);
  const flags = [`--prefix=${folder}`, "--ignore-scripts=false", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags], { cwd: folder, stdio: ["ignore", 2, 2] });
  fs.writeFileSync(done, "");
  return folder;
}

if (process.argv.includes("--install-only")) {
  installClis();
  process.exit(0);
}

const isRoot = process.getuid?.() === 0;
const isolate = isRoot ? ["--net"] : ["--net", "--map-root-user"];
const offline = (...command) => [
  ...isolate,
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
  ...command,
];

if (spawnSync("unshare", offline("tmux", "-V")).status !== 0) {
  console.error(
    "These tests run real agent CLIs, so they only run cut off from the network. That takes Linux with network\n" +
      "namespaces allowed, and `apt-get install util-linux iproute2 procps tmux`.",
  );
  process.exit(1);
}

const vitest = path.join(here, "..", "..", "node_modules", "vitest", "vitest.mjs");
const command = [
  process.execPath,
  vitest,
  "run",
  "--config",
  path.join(here, "vitest.config.ts"),
  ...process.argv.slice(2),
];
// Postgres refuses to run as root, and a mapped root has no other user to become.
const env = { ...process.env, LOOPWATCH_TEST_CLIS: installClis(), LOOPWATCH_TEST_MAPPED_ROOT: isRoot ? "" : "1" };
process.exit(spawnSync("unshare", offline(...command), { env, stdio: "inherit" }).status ?? 1);
