import fs from "node:fs";
import path from "node:path";

function firstThatExists(files: (string | undefined)[]): string | null {
  return files.find((file) => file && fs.existsSync(file)) ?? null;
}

export const onPath = (name: string) =>
  firstThatExists((process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name)));

export const chromiumPath = () =>
  firstThatExists([
    process.env.LOOPWATCH_TEST_CHROMIUM,
    ...["chromium", "chromium-browser", "google-chrome"].map((name) => onPath(name) ?? undefined),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ]);

/** The folder of Postgres's server programs, which Debian keeps off the PATH. */
export function postgresBin(): string | null {
  const debian = fs.existsSync("/usr/lib/postgresql") ? fs.readdirSync("/usr/lib/postgresql").sort().reverse() : [];
  const initdb = firstThatExists([
    process.env.LOOPWATCH_TEST_POSTGRES_BIN && path.join(process.env.LOOPWATCH_TEST_POSTGRES_BIN, "initdb"),
    onPath("initdb") ?? undefined,
    ...debian.map((version) => `/usr/lib/postgresql/${version}/bin/initdb`),
  ]);
  return initdb && path.dirname(fs.realpathSync(initdb));
}

/** Debian keeps daemons off an ordinary user's PATH. */
export const daemonPath = (name: string) => onPath(name) ?? firstThatExists([`/usr/sbin/${name}`]);

/** Whether tests that need a program can run. Without it they are skipped with a hint, or under CI, fail. */
export function available(found: unknown, name: string, howToGet: string): boolean {
  if (found) return true;
  if (process.env.CI === "true") throw new Error(`${name} is missing, and CI must not skip its tests. ${howToGet}`);
  console.warn(`Skipping the tests that need ${name}. ${howToGet}`);
  return false;
}

export const ntfyPath = () => firstThatExists([process.env.LOOPWATCH_TEST_NTFY, onPath("ntfy") ?? undefined]);

export const powerShellPath = () =>
  firstThatExists([process.env.LOOPWATCH_TEST_POWERSHELL, onPath("pwsh") ?? undefined]);
