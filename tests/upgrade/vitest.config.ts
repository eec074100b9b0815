import { defineConfig } from "vitest/config";
import { OUTSIDE_CI } from "../support/outside-ci.ts";
import { ROOT } from "../support/process.ts";
import { available, postgresBin } from "../support/programs.ts";
import { COMMIT, ensureRelease } from "./release.ts";

const hasPostgres = available(postgresBin(), "Postgres", "Get it with `apt-get install postgresql`.");
const hasRelease = ensureRelease();
if (!hasRelease) {
  console.warn(
    `Skipping the upgrade tests: git's history here lacks ${COMMIT}. ` +
      "Get it with `git fetch --unshallow`, or name a built checkout of it in LOOPWATCH_TEST_RELEASE.",
  );
}

const on = (database: "embedded" | "postgres") => ({
  extends: true as const,
  test: { name: database, globalSetup: "tests/support/global-setup.ts", provide: { database } },
});

export default defineConfig({
  root: ROOT,
  resolve: { alias: { "@": ROOT } },
  test: {
    include: hasRelease ? ["tests/upgrade/*.test.ts"] : [],
    passWithNoTests: !hasRelease,
    env: OUTSIDE_CI,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
    projects: hasRelease ? [on("embedded"), ...(hasPostgres ? [on("postgres")] : [])] : undefined,
  },
});
