import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

/** A pool or a transaction, on either database. */
export type Db = PgDatabase<PgQueryResultHKT>;

/** On Postgres each lane has connections of its own, so that a flood of events cannot hold up a decision. */
export type Lane = "main" | "ingest" | "decisions";

export interface Database {
  kind: "embedded" | "postgres";
  lanes: Record<Lane, Db>;
  /** Wakes other server processes. Only ever shortens a wait. */
  notify(message: string): Promise<void>;
  listen(onMessage: (message: string) => void): void;
  /** Postgres only: whether other processes' messages arrive, by the latest self-test. */
  hears?(): boolean;
  /** Embedded only: copies the database as it stands, making `dataFolder` a data folder of its own. */
  snapshot?(dataFolder: string): Promise<void>;
  close(): Promise<void>;
}

// Next gives instrumentation, routes and pages a copy of this module each.
const shared = globalThis as { loopwatchDatabase?: Database };

export function setDatabase(opened: Database): void {
  shared.loopwatchDatabase = opened;
}

export function database(): Database {
  if (!shared.loopwatchDatabase) throw Object.assign(new Error("The database is not open yet."), { code: "NOT_OPEN" });
  return shared.loopwatchDatabase;
}

/** Inside a transaction use its `tx`: on the embedded database this would wait for that transaction for ever. */
export function db(lane: Lane = "main"): Db {
  return database().lanes[lane];
}
