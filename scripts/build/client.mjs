import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

/**
 * With `import()` turned into `require`, Node need not start its loader of ES modules. Minified, there is less to parse.
 * @type {import("esbuild").BuildOptions}
 */
const HOOK = { format: "cjs", minify: true, supported: { "dynamic-import": false } };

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

/** Builds the CLI, the hook, and the SDK with its types. */
export async function buildClient() {
  const sdk = { ...FOR_NODE, entryPoints: ["lib/sdk/index.ts"] };
  await Promise.all([
    build({ ...FOR_NODE, entryPoints: ["cli/main.ts"], format: "cjs", outfile: "dist/cli.cjs" }),
    // Harnesses start the hook at every step, so it is a small bundle of its own.
    build({ ...FOR_NODE, ...HOOK, entryPoints: ["cli/hook/main.ts"], outfile: "dist/loopwatch-hook.cjs" }),
    build({
      ...FOR_NODE,
      entryPoints: ["cli/hook/opencode/plugin.ts"],
      format: "esm",
      outfile: "dist/opencode-plugin.mjs",
    }),
    build({ ...sdk, format: "esm", outfile: "dist/sdk/index.mjs" }),
    build({ ...sdk, format: "cjs", outfile: "dist/sdk/index.cjs" }),
  ]);
  buildTypes();
}
