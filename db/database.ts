import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

/** A pool or a transaction, on either database. */
export type Db = PgDatabase<PgQueryResultHKT>;

/**
 * On Postgres each pool has connections of its own, so that a flood of events cannot hold up a decision. `ingest` is only
 * for short statements that can be tried again: it soon gives up on a lock, and avoids reading a table whole.
 */
export type PoolName = "main" | "ingest" | "decisions";

/**
 * The ingest pool keeps the plans of its statements, which find their rows by key. A plan that was made while a table was
 * small must not go on reading all of it. With `jit` on, a scan that has no alternative would seem worth compiling.
 */
export const KEPT_PLAN_SETTINGS = { enable_seqscan: "off", jit: "off" };

/** How long a transaction waits for a lock at its first try. A longer wait goes on in the scheduler's queue. */
export const FIRST_WAIT_MS = 250;

export interface Database {
  kind: "embedded" | "postgres";
  pools: Record<PoolName, Db>;
  /** `main`, giving way to other work between queries. */
  forPages: Db;
  /**
   * Like `forPages`, but Postgres may keep a statement's plan. It is for what Now reads at every change, which takes longer to
   * plan than to run. It is not for a search, where the best plan depends on what is sought.
   */
  forNow: Db;
  /** Postgres only: the ingest pool's connections have `FIRST_WAIT_MS` as their lock timeout. */
  ingestHasLockTimeout?: boolean;
  /** Wakes other server processes. Only ever shortens a wait. */
  notify(message: string): Promise<void>;
  listen(onMessage: (message: string) => void): void;
  /** Postgres only: whether other processes' messages arrive, by the latest self-test. */
  hears?(): boolean;
  /** Embedded only: copies the database as it stands, making `dataFolder` a data folder of its own. */
  snapshot?(dataFolder: string): Promise<void>;
  close(): Promise<void>;
}

/** What a listener is given when it listens again after a break, in which it may have missed any message. */
export const MESSAGES_LOST = "messages-lost";
