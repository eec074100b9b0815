import { type SQL, sql } from "drizzle-orm";

/** The date, as the server knows it. */
export interface Clock {
  /** Unix milliseconds. */
  now(): number;
  date(): Date;
  /** For a time that several server processes compare, such as a lease's end: their own clocks may differ. */
  sql(): SQL;
  /** Milliseconds that never run backwards, for a budget or a rate that decides what a caller gets. */
  monotonic(): number;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  date: () => new Date(),
  sql: () => sql`now()`,
  monotonic: () => performance.now(),
};

/** A clock that tests can set. */
export function clockOf(now: () => number): Clock {
  const date = () => new Date(now());
  let [last, setBackMs] = [-Infinity, 0];
  function monotonic() {
    const at = now();
    setBackMs += Math.max(0, last - at);
    last = at;
    return at + setBackMs;
  }
  return { now, date, sql: () => sql`${date().toISOString()}::timestamptz`, monotonic };
}
