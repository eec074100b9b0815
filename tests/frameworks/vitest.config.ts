import path from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import { OUTSIDE_CI } from "../support/outside-ci.ts";
import { ROOT } from "../support/process.ts";
import { available, postgresBin } from "../support/programs.ts";
import { isInstalled, NODE_CACHE, PINS, PYTHON_CACHE } from "./cache.mjs";

const hasPython = available(
  isInstalled(PYTHON_CACHE),
  "Python LangGraph",
  "Put micromamba on the PATH, and `npm run test:frameworks` gets it from conda-forge.",
);

/** The frameworks come from the cache, and Loopwatch from its build, through the package's own exports. */
const installedPackages: Plugin = {
  name: "installed-packages",
  enforce: "pre",
  resolveId(id) {
    const isIn = (name: string) => id === name || id.startsWith(`${name}/`);
    const home = isIn("loopwatch") ? ROOT : Object.keys(PINS.dependencies).some(isIn) ? NODE_CACHE : null;
    return home && this.resolve(id, path.join(home, "package.json"));
  },
};

export default defineConfig({
  root: ROOT,
  resolve: { alias: { "@": ROOT } },
  plugins: [installedPackages],
  test: {
    include: ["tests/frameworks/*.test.ts"],
    exclude: hasPython ? [] : ["**/python*"],
    globalSetup: "tests/support/global-setup.ts",
    provide: { database: postgresBin() ? "postgres" : "embedded" },
    env: OUTSIDE_CI,
    testTimeout: 90_000,
    maxWorkers: 2,
  },
});
