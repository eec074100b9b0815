import fs from "node:fs";
import { sql } from "drizzle-orm";
import { type Database, setDatabase } from "@/db/database";
import { rootCause } from "@/db/errors";
import { migrate } from "@/db/migrate";
import { messageOf } from "@/lib/sdk/errors";
import { serverConfig } from "./config";
import { log } from "./log";

/** The driver would take the start of such a password for the host, look it up, and quote it. An `@` in a query is fine. */
const RAW_PASSWORD = /^\w+:\/\/[^@/?:]*:(?![^@]*\?\w+=)[^@/?]*[/?].*@/;
const UNREADABLE = "DATABASE_URL cannot be read. Percent-encode any / or ? in its password.";

export async function connect(): Promise<Database> {
  const { databaseUrl, dataFolder, preparedStatements, notify } = serverConfig();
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
    await opened.lanes.main.execute(sql`select 1`);
    return opened;
  } catch (cause) {
    await opened?.close();
    const why = opened ? `The database in DATABASE_URL cannot be reached: ${messageOf(rootCause(cause))}` : UNREADABLE;
    throw new Error(why, { cause });
  }
}

/** Opens and migrates the configured database, and makes it the one that `db()` gives. */
export async function openDatabase(): Promise<Database> {
  const opened = await connect();
  try {
    await migrate(opened.lanes.main, serverConfig().migrationsFolder);
  } catch (cause) {
    await opened.close();
    throw cause;
  }
  setDatabase(opened);
  return opened;
}
