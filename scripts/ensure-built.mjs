// Installs and builds whatever is missing or out of date. Runs before anything is installed, so it imports only Node.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));

const SHARED = ["package.json", "package-lock.json", "tsconfig.json", "lib", "scripts/build"];
const SERVER = [
  "app",
  "components",
  "db",
  "public",
  "instrumentation.ts",
  "proxy.ts",
  "next.config.ts",
  "postcss.config.mjs",
];

/** @param {string} source @returns {string[]} */
function filesIn(source) {
  const stat = fs.statSync(source, { throwIfNoEntry: false });
  if (!stat || /\.test\.tsx?$|[\\/]fixtures$/.test(source)) return [];
  return stat.isDirectory()
    ? fs
        .readdirSync(source)
        .sort()
        .flatMap((name) => filesIn(path.join(source, name)))
    : [source];
}

/**
 * Does `work` unless `stamp` says that it was done for these very sources.
 * @param {string} stamp @param {string[]} sources @param {() => Promise<void> | void} work
 */
async function whenChanged(stamp, sources, work) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(filesIn)) hash.update(`${file}\0`).update(fs.readFileSync(file));
  const digest = hash.digest("hex");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === digest) return;
  fs.rmSync(stamp, { force: true });
  await work();
  fs.writeFileSync(stamp, digest);
}

/** Whether node_modules has every package at the version that package.json pins. */
function isInstalled() {
  /** @param {string} file */
  const read = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
  const wanted = Object.entries(read("package.json").devDependencies);
  return wanted.every(([name, version]) => read(`node_modules/${name}/package.json`).version === version);
}

function install() {
  console.error("Installing packages…");
  // Installing from a git URL runs this inside a global install, whose settings npm would pass on.
  const args = [
    "ci",
    "--global=false",
    `--prefix=${process.cwd()}`,
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ];
  const npm = process.env.npm_execpath;
  if (npm?.includes("npm-cli")) execFileSync(process.execPath, [npm, ...args], { stdio: ["ignore", 2, 2] });
  else execFileSync("npm", args, { stdio: ["ignore", 2, 2], shell: process.platform === "win32" });
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Loopwatch needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

if (!isInstalled()) install();
if (process.argv.includes("--packages")) process.exit(0);
fs.mkdirSync("dist", { recursive: true });
await whenChanged("dist/client.stamp", [...SHARED, "cli", "db"], async () => {
  await (await import("./build/client.mjs")).buildClient();
  await (await import("./build/adapters.mjs")).buildAdapters();
});
if (!process.argv.includes("--client")) {
  await whenChanged("dist/server.stamp", [...SHARED, ...SERVER], async () =>
    (await import("./build/server.mjs")).buildServer(),
  );
}
