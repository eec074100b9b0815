import path from "node:path";
import { defineConfig } from "vitest/config";
import { OUTSIDE_CI } from "../support/outside-ci.ts";
import { available, postgresBin } from "../support/programs.ts";

const root = path.join(import.meta.dirname, "..", "..");
const hasPostgres = available(postgresBin(), "Postgres", "Get it with `apt-get install postgresql`.");

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    include: hasPostgres ? ["tests/cluster/*.test.ts"] : [],
    passWithNoTests: !hasPostgres,
    env: OUTSIDE_CI,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
