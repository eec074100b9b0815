import { homedir } from "node:os";
import path from "node:path";

export const DEFAULT_PORT = 4848;
export const DEFAULT_HOST = "127.0.0.1";

export function defaultDataFolder(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = {
    darwin: path.join(homedir(), "Library", "Application Support"),
    win32: LOCALAPPDATA,
  };
  return path.join(
    XDG_DATA_HOME || byPlatform[process.platform] || path.join(homedir(), ".local", "share"),
    "loopwatch",
  );
}

/** How this machine reaches a server that is bound to `host`. */
export function localUrlOf(host: string, port: number | string): string {
  const reachable = host === "0.0.0.0" || host === "::" ? DEFAULT_HOST : host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

/** `loopwatch serve` has checked its flags and put them into the environment. */
export function serverConfig() {
  const { env } = process;
  const host = env.LOOPWATCH_HOST || DEFAULT_HOST;
  const port = Number(env.PORT || DEFAULT_PORT);
  return {
    host,
    port,
    localUrl: localUrlOf(host, port),
    publicUrl: env.LOOPWATCH_PUBLIC_URL || null,
    dataFolder: env.LOOPWATCH_DATA || defaultDataFolder(),
    databaseUrl: env.DATABASE_URL || null,
    migrationsFolder: env.LOOPWATCH_MIGRATIONS || "db/migrations",
    preparedStatements: env.LOOPWATCH_PG_PREPARE !== "0",
    metricsToken: env.LOOPWATCH_METRICS_TOKEN?.trim() || null,
    notify: env.LOOPWATCH_PG_NOTIFY !== "0",
  };
}
