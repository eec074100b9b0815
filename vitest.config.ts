import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { OUTSIDE_CI } from "./tests/support/outside-ci.ts";
import { available, chromiumPath, postgresBin } from "./tests/support/programs.ts";

type Database = "embedded" | "postgres";

const testsIn = (...folders: string[]) => folders.map((folder) => `tests/${folder}/**/*.test.ts`);
const project = (name: string, test: object) => ({ extends: true as const, test: { name, ...test } });

/** These mostly keep a core busy. A worker's files share their modules, so that code is loaded once and not for each file. */
const BUSY = { isolate: false, maxWorkers: Math.min(4, availableParallelism() + 1), sequence: { groupOrder: 0 } };
/** These spend much of their time waiting for other processes, so this suits 2 cores too. */
const WAITING = { maxWorkers: 4, sequence: { groupOrder: 1 } };

/** Each goes through every screen or route, or a second browser, and together they take minutes. */
const SWEEPS = ["tests/browser/screens.test.ts", "tests/browser/webkit.test.ts", "tests/built/bad-bodies.test.ts"];

const inProcess = (name: string, database: Database, include: string[], exclude: string[] = []) =>
  project(name, { ...BUSY, include, exclude, globalSetup: "tests/support/in-process/setup.ts", provide: { database } });

const onBuiltServer = (name: string, database: Database, include: string[], exclude = SWEEPS) =>
  project(name, {
    ...WAITING,
    isolate: false,
    include,
    exclude,
    globalSetup: "tests/support/global-setup.ts",
    provide: { database },
  });

/** V8 counts blocks only in code that it has not compiled yet, so this file cannot share its modules. */
const COUNTS_WORK = ["lib/server/ingest/long-text.test.ts"];

/** Beside their code, but they start git, shells or stand-in programs hundreds of times. */
const STARTS_PROGRAMS = [
  "cli/worktree/*.test.ts",
  "cli/checks/run-saved.test.ts",
  "cli/server/phone/through-tailscale.test.ts",
  "lib/core/rules/properties.test.ts",
];
/** Too slow to run on both databases. */
const ONLY_ON_POSTGRES = ["tests/api/limits-property.test.ts"];

/** These need nothing but the installed packages. */
const quickProjects = () => [
  project("unit", {
    ...BUSY,
    include: ["{lib,cli,components,db,scripts}/**/*.test.{ts,tsx}"],
    exclude: [...COUNTS_WORK, ...STARTS_PROGRAMS],
  }),
  project("complexity", { ...BUSY, isolate: true, include: COUNTS_WORK }),
  inProcess("api", "embedded", testsIn("api", "embedded"), ONLY_ON_POSTGRES),
];

function e2eProjects() {
  const hasPostgres = available(
    postgresBin(),
    "Postgres",
    "Get it with `apt-get install postgresql` or `brew install postgresql`.",
  );
  const hasChromium = available(
    chromiumPath(),
    "Chromium",
    "Get it with `apt-get install chromium`, or install Chrome.",
  );
  // Postgres starts in a fraction of the embedded database's time, so it serves where either would do.
  const either = hasPostgres ? "postgres" : "embedded";
  const onBoth = [...testsIn("released"), "tests/built/{restart,routes}.test.ts"];
  return [
    onBuiltServer("embedded", "embedded", hasPostgres ? onBoth : testsIn("built", "released")),
    ...(hasPostgres
      ? [
          onBuiltServer("postgres", "postgres", testsIn("built", "released", "postgres")),
          inProcess("api-postgres", "postgres", testsIn("api")),
        ]
      : []),
    project("programs", { ...WAITING, include: STARTS_PROGRAMS }),
    onBuiltServer("cli", either, testsIn("cli")),
    ...(hasChromium ? [onBuiltServer("browser", either, testsIn("browser"))] : []),
    onBuiltServer("sweeps", either, SWEEPS, hasChromium ? [] : testsIn("browser")),
  ];
}

/** `npm test` is the mode `quick`, and `npm run test:e2e` the mode `e2e`. With no mode, any file can be named. */
export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": import.meta.dirname } },
  oxc: { jsx: { runtime: "automatic" } },
  test: {
    env: OUTSIDE_CI,
    // These only end a test that hangs. One that passes must not reach them, however busy the machine is.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    projects: [...(mode === "e2e" ? [] : quickProjects()), ...(mode === "quick" ? [] : e2eProjects())],
  },
}));
