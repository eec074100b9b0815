import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";

const OUT = "dist/server";

/** @param {string} folder @returns {string[]} */
function linksIn(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const inner = path.join(folder, entry.name);
    if (entry.isSymbolicLink()) return [inner];
    return entry.isDirectory() ? linksIn(inner) : [];
  });
}

/** Turbopack links to each external package, and `npm pack` drops links. A copy beside the packages can find its own. */
function replaceLinks() {
  for (const link of linksIn(`${OUT}/.next`)) {
    const target = fs.realpathSync(link);
    fs.unlinkSync(link);
    fs.renameSync(target, link);
  }
}

/** `backup` and `restore` run outside Next. They sit beside its copy of PGlite, which cannot be bundled. */
function buildBackup() {
  const [copy] = fs.readdirSync(`${OUT}/.next/node_modules/@electric-sql`);
  const pglite = `@electric-sql/${copy}`;
  buildSync({
    entryPoints: ["lib/server/backup/commands.ts"],
    outfile: `${OUT}/.next/backup.mjs`,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    // CommonJS packages in the bundle, such as the logger, load Node's own modules with `require`.
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    alias: { "@electric-sql/pglite": pglite },
    external: [pglite],
    logLevel: "warning",
  });
}

/** Builds a server that carries all it needs, so that installing Loopwatch fetches no other package. */
export function buildServer() {
  console.error("Building Loopwatch…");
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: /** @type {const} */ ("production") };
  try {
    execFileSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], { stdio: "pipe", env });
  } catch (error) {
    const { stdout, stderr } = /** @type {{ stdout: Buffer, stderr: Buffer }} */ (error);
    console.error(`${stdout}${stderr}\nThe build failed.`);
    process.exit(1);
  }
  fs.rmSync(OUT, { recursive: true, force: true });
  // Next also copies any file of the checkout whose name it takes for a path in the code.
  for (const name of [".next", "node_modules", "package.json", "server.js"]) {
    fs.cpSync(`.next/standalone/${name}`, `${OUT}/${name}`, { recursive: true, verbatimSymlinks: true });
  }
  fs.cpSync(".next/static", `${OUT}/.next/static`, { recursive: true });
  fs.cpSync("public", `${OUT}/public`, { recursive: true });
  replaceLinks();
  buildBackup();
  fs.renameSync(`${OUT}/server.js`, `${OUT}/server.mjs`);
}
