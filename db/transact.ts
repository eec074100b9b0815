import { sql } from "drizzle-orm";
import { type Db, database, db, type Lane } from "./database";
import { isDeadlock, isLockTimeout } from "./errors";
import { waitInLine } from "./lock-wait";
import { wake } from "./wake";

const TRIES = 4;
const LOCK_TIMEOUT_MS = 5000;
/** A wait for a lock that is longer than this goes on in line. */
const FIRST_WAIT_MS = 250;

export interface Tx extends Db {
  /** Wakes whoever waits for these topics, once the transaction has committed. */
  announce(...topics: string[]): void;
}

async function attempt<T>(lane: Lane, work: (tx: Tx) => Promise<T>, lockTimeoutMs: number): Promise<T> {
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

/** Runs `work` in a transaction, and again after a deadlock or a held lock, so it must have no effect outside `tx`. */
export async function transact<T>(
  lane: Lane,
  work: (tx: Tx) => Promise<T>,
  lockTimeoutMs = LOCK_TIMEOUT_MS,
): Promise<T> {
  try {
    return await attempt(lane, work, Math.min(lockTimeoutMs, FIRST_WAIT_MS));
  } catch (error) {
    if (lockTimeoutMs <= FIRST_WAIT_MS || !isLockTimeout(error)) throw error;
    const deadline = performance.now() + lockTimeoutMs;
    return waitInLine(lane, async () => {
      // One short try even when the line took all the time, since the lock ahead may have been another run's.
      const left = Math.ceil((deadline - performance.now()) / FIRST_WAIT_MS) * FIRST_WAIT_MS;
      return attempt(lane, work, Math.max(left, FIRST_WAIT_MS));
    });
  }
}
