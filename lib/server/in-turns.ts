import { setImmediate as yieldToOthers } from "node:timers/promises";

/** A decision makes a dozen trips to the database, and each waits for a turn of every slice that is under way. */
const TURN_MS = 1;

/** Does long work in short turns, between which the thread serves others. */
export async function eachInTurns<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let until = performance.now() + TURN_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < until) continue;
    await yieldToOthers();
    until = performance.now() + TURN_MS;
  }
}
