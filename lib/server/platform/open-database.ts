import fs from "node:fs";
import { sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { rootCause } from "@/db/errors";
import { PostgresUrlError } from "@/db/postgres-url";
import { codeOf, messageOf } from "@/lib/sdk/errors";
import type { Config } from "./config";
import type { Log } from "./log";

/** The driver would take the start of such a password for the host, look it up, and quote it. An `@` in a query is fine. */
const RAW_PASSWORD = /^\w+:\/\/[^@/?:]*:(?![^@]*\?\w+=)[^@/?]*[/?].*@/;
const UNREADABLE = "DATABASE_URL cannot be read. Percent-encode any / or ? in its password.";

function whyUnusable(cause: unknown): string {
  // The driver's other errors may quote the URL.
  const isAboutOption = cause instanceof PostgresUrlError || /^\w+ \S+ is not supported$/.test(messageOf(cause));
  return isAboutOption ? `DATABASE_URL cannot be used: ${messageOf(cause)}.` : UNREADABLE;
}

function whyUnreachable(cause: Error): string {
  const hint = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/.test(codeOf(cause) ?? "")
    ? ". Name its authority's certificate in sslrootcert, or encrypt without verifying with sslmode=require."
    : "";
  return `The database in DATABASE_URL cannot be reached: ${messageOf(cause)}${hint}`;
}

/** Opens the database that the configuration names, without migrating it. */
export async function openDatabase(config: Config, log: Log): Promise<Database> {
  const { databaseUrl, dataFolder, preparedStatements, notify } = config;
  // Loaded on demand, so that a server on Postgres does not carry the embedded database in memory.
  if (!databaseUrl) return (await import("@/db/embedded")).openEmbedded(dataFolder);
  if (!/^postgres(ql)?:\/\//.test(databaseUrl)) {
    throw new Error(
      "DATABASE_URL must look like postgres://user:password@host:5432/database. Unset it to use the embedded database.",
    );
  }
  if (RAW_PASSWORD.test(databaseUrl)) throw new Error(UNREADABLE);
  try {
    fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  } catch {
    // On Postgres only `loopwatch recover` uses the folder, and a container may have nowhere to write.
  }
  const onDeaf = () =>
    log.warn("LISTEN hears nothing, as behind a pooler in transaction mode. Other servers' changes are polled for.");
  const { openPostgres } = await import("@/db/postgres");
  let opened: Database | undefined;
  try {
    opened = await openPostgres(databaseUrl, { prepare: preparedStatements, notify, onDeaf });
    await opened.pools.main.execute(sql`select 1`);
    return opened;
  } catch (cause) {
    await opened?.close();
    throw new Error(opened ? whyUnreachable(rootCause(cause)) : whyUnusable(cause), { cause });
  }
}
