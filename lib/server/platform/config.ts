import { homedir } from "node:os";
import path from "node:path";
import { readSignInConfig } from "./sign-in-config";

export const DEFAULT_PORT = 4848;
export const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_INGEST_RATE = 50_000;
const DEFAULT_ATTACHMENTS_MIB = 2048;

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

export type Env = Record<string, string | undefined>;
export type Config = ReturnType<typeof readConfig>;

/** `loopwatch serve` has checked its flags and put them into the environment. */
export function readConfig(env: Env) {
  const host = env.LOOPWATCH_HOST || DEFAULT_HOST;
  const port = Number(env.PORT || DEFAULT_PORT);
  return {
    host,
    port,
    localUrl: localUrlOf(host, port),
    /** The public address in force. Without a fixed one, `settings/public-url.ts` keeps this at the saved one. */
    publicUrl: env.LOOPWATCH_PUBLIC_URL || null,
    fixedPublicUrl: env.LOOPWATCH_PUBLIC_URL || null,
    ...readSignInConfig(env),
    dataFolder: env.LOOPWATCH_DATA || defaultDataFolder(),
    databaseUrl: env.DATABASE_URL || null,
    migrationsFolder: env.LOOPWATCH_MIGRATIONS || "db/migrations",
    preparedStatements: env.LOOPWATCH_PG_PREPARE !== "0",
    metricsToken: env.LOOPWATCH_METRICS_TOKEN?.trim() || null,
    notify: env.LOOPWATCH_PG_NOTIFY !== "0",
    /** Events or spans a second, for each agent token and server process. */
    ingestRate: Number(env.LOOPWATCH_INGEST_RATE) > 0 ? Number(env.LOOPWATCH_INGEST_RATE) : DEFAULT_INGEST_RATE,
    /** For each project. */
    attachmentQuotaBytes:
      (Number(env.LOOPWATCH_ATTACHMENTS_MIB) > 0 ? Number(env.LOOPWATCH_ATTACHMENTS_MIB) : DEFAULT_ATTACHMENTS_MIB) *
      1024 *
      1024,
    /** The one origin that need not be public, for a push service of the operator's own. */
    pushTrustedOrigin: env.LOOPWATCH_PUSH_TRUSTED_ORIGIN || null,
    /** The shell command that puts `loopwatch` on the PATH. Null if it is there already. */
    linkCommand: env.LOOPWATCH_LINK_COMMAND || null,
  };
}
