import { defineConfig } from "vitest/config";
import { available, chromiumPath, postgresBin } from "./tests/support/programs.ts";

const hasPostgres = available(
  postgresBin(),
  "Postgres",
  "Get it with `apt-get install postgresql` or `brew install postgresql`.",
);
const hasChromium = available(chromiumPath(), "Chromium", "Get it with `apt-get install chromium`, or install Chrome.");

/** Postgres starts in a fraction of the embedded database's time, so it serves where either would do. */
const either = hasPostgres ? "postgres" : "embedded";

const onServer = (name: string, database: "embedded" | "postgres", folders: string[]) => ({
  extends: true as const,
  test: {
    name,
    include: folders.map((folder) => `tests/${folder}/**/*.test.ts`),
    globalSetup: "tests/support/global-setup.ts",
    provide: { database },
  },
});

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  oxc: { jsx: { runtime: "automatic" } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,cli,components,db,scripts}/**/*.test.{ts,tsx}"] } },
      onServer("embedded", "embedded", ["api", "embedded", "released"]),
      ...(hasPostgres ? [onServer("postgres", "postgres", ["api", "postgres", "released"])] : []),
      onServer("cli", either, ["cli"]),
      ...(hasChromium ? [onServer("browser", either, ["browser"])] : []),
    ],
  },
});
