import path from "node:path";
import { build } from "esbuild";

const ADAPTERS = ["langgraph", "adk"];

/**
 * Leaves the SDK out and points to its bundle, so that a program has one client and one LoopwatchError.
 * @param {string} bundle @returns {import("esbuild").Plugin}
 */
const sharedSdk = (bundle) => ({
  name: "shared-sdk",
  setup(builder) {
    builder.onResolve({ filter: /\/index$/ }, ({ resolveDir, path: wanted }) =>
      path.resolve(resolveDir, wanted) === path.resolve("lib/sdk/index") ? { path: bundle, external: true } : null,
    );
  },
});

/** Builds each framework's adapter beside the SDK. Their types are built with the SDK's. */
export async function buildAdapters() {
  const entryPoints = Object.fromEntries(ADAPTERS.map((name) => [name, `lib/sdk/adapters/${name}/index.ts`]));
  /** @param {"esm" | "cjs"} format @param {string} ending */
  const buildAs = (format, ending) =>
    build({
      entryPoints,
      format,
      bundle: true,
      platform: "node",
      target: "node20",
      logLevel: "warning",
      outdir: "dist/sdk",
      outExtension: { ".js": ending },
      plugins: [sharedSdk(`./index${ending}`)],
    });
  await Promise.all([buildAs("esm", ".mjs"), buildAs("cjs", ".cjs")]);
}
