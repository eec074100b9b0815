import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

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

/** Builds the CLI, and the SDK with its types. */
export async function buildClient() {
  const sdk = { ...FOR_NODE, entryPoints: ["lib/sdk/index.ts"] };
  await Promise.all([
    build({ ...FOR_NODE, entryPoints: ["cli/main.ts"], format: "cjs", outfile: "dist/cli.cjs" }),
    build({ ...sdk, format: "esm", outfile: "dist/sdk/index.mjs" }),
    build({ ...sdk, format: "cjs", outfile: "dist/sdk/index.cjs" }),
  ]);
  buildTypes();
}
