import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { build } from "esbuild";
import { precompile } from "./precompile.mjs";

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // Its ES module needs `import.meta.url`, which a CommonJS bundle lacks.
  alias: { tinyglobby: createRequire(import.meta.url).resolve("tinyglobby") },
};

/**
 * Evaluates looping-reasons.ts while building and bundles only its values. The detectors that it reads them from are
 * many times the size of the hook.
 * @type {import("esbuild").Plugin}
 */
const INLINE_LOOPING_REASONS = {
  name: "inline-looping-reasons",
  setup(hookBuild) {
    hookBuild.onLoad({ filter: /[\\/]looping-reasons\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...FOR_NODE, entryPoints: [path], format: "cjs", write: false });
      const evaluated = { exports: {} };
      compileFunction(outputFiles[0]?.text ?? "", ["module", "require"])(evaluated, createRequire(import.meta.url));
      return { contents: JSON.stringify(evaluated.exports), loader: "json" };
    });
  },
};

/**
 * With `import()` turned into `require`, Node need not start its loader of ES modules. Minified, there is less to parse.
 * @type {import("esbuild").BuildOptions}
 */
const HOOK = { format: "cjs", minify: true, supported: { "dynamic-import": false } };

/**
 * Bundling the shell parser would slow every start of the hook, though few calls need it. So it is a file beside the
 * hook, required at its first use.
 * @type {import("esbuild").Plugin}
 */
const LAZY_UNBASH = {
  name: "lazy-unbash",
  setup(bundler) {
    bundler.onResolve({ filter: /^unbash$/ }, ({ path }) => ({ path, namespace: "lazy" }));
    bundler.onResolve({ filter: /^\.\/unbash\.cjs$/ }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /^unbash$/, namespace: "lazy" }, () => ({
      contents: ["parse", "forEachChild"]
        .map((name) => `export const ${name} = (...args) => (unbash ??= require("./unbash.cjs")).${name}(...args);`)
        .concat("let unbash;")
        .join("\n"),
    }));
  },
};

/**
 * The same for snapshots and checks, which the hook loads with `import()`.
 * @type {import("esbuild").Plugin}
 */
const LAZY_WORKTREE_TOOLS = {
  name: "lazy-worktree-tools",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/worktree-tools$/ }, ({ path }) => ({ path: `${path}.cjs`, external: true }));
  },
};

function buildTypes() {
  fs.rmSync("dist/types", { recursive: true, force: true });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "scripts/build/tsconfig.sdk.json"], {
    stdio: ["ignore", 2, 2],
  });
  // As CommonJS, their imports need no file endings under any module resolution.
  fs.writeFileSync("dist/types/package.json", '{ "type": "commonjs" }\n');
  // The wire types are inferred from zod schemas, and users do not install zod.
  fs.cpSync("node_modules/zod", "dist/types/node_modules/zod", {
    recursive: true,
    filter: (file) =>
      fs.statSync(file).isDirectory() ? !/[\\/](src|v3)$/.test(file) : /\.d\.cts$|package\.json$|LICENSE$/.test(file),
  });
}

/** A harness that loads a plugin in place of calling hooks keeps the plugin's source in its own folder. */
function buildPlugins() {
  return fs.readdirSync("lib/harnesses").flatMap((name) => {
    const entry = `lib/harnesses/${name}/plugin/main.ts`;
    if (!fs.existsSync(entry)) return [];
    return build({ ...FOR_NODE, entryPoints: [entry], format: "esm", outfile: `dist/${name}-plugin.mjs` });
  });
}

/** Builds the CLI, the hook, and the SDK with its types. */
export async function buildClient() {
  const sdk = { ...FOR_NODE, entryPoints: ["lib/sdk/index.ts"] };
  await Promise.all([
    build({ ...FOR_NODE, entryPoints: ["cli/main.ts"], format: "cjs", outfile: "dist/cli.cjs" }),
    // Harnesses start the hook at every step, so it is a small bundle of its own.
    build({
      ...FOR_NODE,
      ...HOOK,
      entryPoints: ["cli/hook/main.ts"],
      outfile: "dist/loopwatch-hook.cjs",
      plugins: [INLINE_LOOPING_REASONS, LAZY_UNBASH, LAZY_WORKTREE_TOOLS],
    }),
    build({
      ...FOR_NODE,
      ...HOOK,
      entryPoints: ["cli/hook/worktree-tools.ts"],
      outfile: "dist/worktree-tools.cjs",
      plugins: [LAZY_UNBASH],
    }),
    build({ ...FOR_NODE, ...HOOK, entryPoints: ["cli/hook/drainer/main.ts"], outfile: "dist/loopwatch-drainer.cjs" }),
    build({ ...FOR_NODE, ...HOOK, entryPoints: ["cli/hook/awake/main.ts"], outfile: "dist/loopwatch-awake.cjs" }),
    build({ ...FOR_NODE, ...HOOK, entryPoints: ["unbash"], outfile: "dist/unbash.cjs" }),
    ...buildPlugins(),
    build({ ...sdk, format: "esm", outfile: "dist/sdk/index.mjs" }),
    build({ ...sdk, format: "cjs", outfile: "dist/sdk/index.cjs" }),
  ]);
  precompile("dist/loopwatch-hook.cjs");
  buildTypes();
}
