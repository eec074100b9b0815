import fs from "node:fs";
import { type Database, setDatabase } from "@/db/database";
import { isOutage, rootCause } from "@/db/errors";
import { migrate } from "@/db/migrate";
import { serverConfig } from "./config";
import { log } from "./log";

export async function connect(): Promise<Database> {
  const { databaseUrl, dataFolder, preparedStatements, notify } = serverConfig();
  // Loaded on demand, so that a server on Postgres does not carry the embedded database in memory.
  if (!databaseUrl) return (await import("@/db/embedded")).openEmbedded(dataFolder);
  if (!/^postgres(ql)?:\/\//.test(databaseUrl)) {
    throw new Error(
      "DATABASE_URL must look like postgres://user:password@host:5432/database. Unset it to use the embedded database.",
    );
  }
  try {
    fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  } catch {
    // On Postgres only `loopwatch recover` uses the folder, and a container may have nowhere to write.
  }
  const onDeaf = () =>
    log.warn("LISTEN hears nothing, as behind a pooler in transaction mode. Other servers' changes are polled for.");
  return (await import("@/db/postgres")).openPostgres(databaseUrl, { prepare: preparedStatements, notify, onDeaf });
}

/** Opens and migrates the configured database, and makes it the one that `db()` gives. */
export async function openDatabase(): Promise<Database> {
  const opened = await connect();
  try {
    await migrate(opened.lanes.main, serverConfig().migrationsFolder);
  } catch (cause) {
    await opened.close();
    if (opened.kind === "embedded" || !isOutage(cause)) throw cause;
    throw new Error(`The database in DATABASE_URL cannot be reached: ${rootCause(cause).message}`, { cause });
  }
  setDatabase(opened);
  return opened;
}
