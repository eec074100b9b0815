import path from "node:path";
import { defineConfig } from "vitest/config";
import { available, postgresBin } from "../support/programs.ts";

const root = path.join(import.meta.dirname, "..", "..");
const hasPostgres = available(postgresBin(), "Postgres", "Get it with `apt-get install postgresql`.");

export default defineConfig(({ mode }) => ({
  root,
  resolve: { alias: { "@": root } },
  test: {
    testTimeout: 600_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    reporters: "verbose",
    projects: ["embedded", ...(hasPostgres ? ["postgres"] : [])].map((database) => ({
      extends: true as const,
      test: {
        name: database,
        include: ["tests/faults/*.test.ts"],
        provide: { database, short: mode === "short", seed: Number(process.env.LOOPWATCH_TEST_SEED ?? 1) },
      },
    })),
  },
}));
