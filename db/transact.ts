import { sql } from "drizzle-orm";
import { type Db, database, db, type Lane } from "./database";
import { isDeadlock } from "./errors";
import { wake } from "./wake";

const TRIES = 4;
const LOCK_TIMEOUT_MS = 5000;

export interface Tx extends Db {
  /** Wakes whoever waits for these topics, once the transaction has committed. */
  announce(...topics: string[]): void;
}

/** Runs `work` in a transaction, and again if it loses a deadlock, so `work` must have no effect outside `tx`. */
export async function transact<T>(
  lane: Lane,
  work: (tx: Tx) => Promise<T>,
  lockTimeoutMs = LOCK_TIMEOUT_MS,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const topics = new Set<string>();
    const announce = (...more: string[]) => {
      for (const topic of more) topics.add(topic);
    };
    try {
      const result = await db(lane).transaction(async (tx) => {
        if (database().kind === "postgres") await tx.execute(sql.raw(`set local lock_timeout = ${lockTimeoutMs}`));
        return work(Object.assign(tx, { announce }));
      });
      wake(topics);
      return result;
    } catch (error) {
      if (tries === TRIES || !isDeadlock(error)) throw error;
    }
  }
}
