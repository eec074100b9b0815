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

/** These are about what is refused before the database is asked, and slow, so one database is enough. */
const SAME_ON_BOTH = ["access", "bad-bodies", "ingest-limits"].map((name) => `tests/api/${name}.test.ts`);

const onServer = (name: string, database: "embedded" | "postgres", folders: string[], exclude: string[] = []) => ({
  extends: true as const,
  test: {
    name,
    include: folders.map((folder) => `tests/${folder}/**/*.test.ts`),
    exclude,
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
    // Many tests spend their time waiting for a sweep, so this suits 2 cores too.
    maxWorkers: 4,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["{lib,cli,components,db,scripts}/**/*.test.{ts,tsx}"] },
      },
      onServer("embedded", "embedded", ["api", "embedded", "released"], hasPostgres ? SAME_ON_BOTH : []),
      ...(hasPostgres ? [onServer("postgres", "postgres", ["api", "postgres", "released"])] : []),
      onServer("cli", either, ["cli"]),
      ...(hasChromium ? [onServer("browser", either, ["browser"])] : []),
    ],
  },
});
