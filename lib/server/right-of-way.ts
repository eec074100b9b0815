import { setTimeout as sleep } from "node:timers/promises";

/** So that a decision which waits for a lock does not stop all ingest. */
const LONGEST_MS = 250;

const shared = globalThis as { loopwatchUrgent?: Set<Promise<unknown>> };
shared.loopwatchUrgent ??= new Set();
const urgent = shared.loopwatchUrgent;

/** While `work` is under way, those who `giveWay` hold back. */
export function withRightOfWay<T>(work: Promise<T>): Promise<T> {
  const passed: Promise<unknown> = Promise.race([work.catch(() => {}), sleep(LONGEST_MS)]).then(() =>
    urgent.delete(passed),
  );
  urgent.add(passed);
  return work;
}

/** Waits for the urgent work that has begun. Call it with no transaction open, which that work might need to end. */
export const giveWay = () => Promise.all(urgent);
