import { AsyncLocalStorage } from "node:async_hooks";
import type { Lane } from "./database";

// Next gives each route a copy of this module.
const shared = globalThis as {
  loopwatchLockWaits?: { lines: Map<Lane, Promise<unknown>>; listener: AsyncLocalStorage<() => void> };
};
shared.loopwatchLockWaits ??= { lines: new Map(), listener: new AsyncLocalStorage() };
const { lines, listener } = shared.loopwatchLockWaits;

/** Calls `onWait` when a transaction within `work` begins a long wait for a lock. */
export const onLockWait = <T>(onWait: () => void, work: () => T): T => listener.run(onWait, work);

/** Long waits for a lock take turns, so that a locked run ties up one of a lane's connections and not all of them. */
export function waitInLine<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
  listener.getStore()?.();
  const turn = (lines.get(lane) ?? Promise.resolve()).then(work);
  lines.set(
    lane,
    turn.catch(() => {}),
  );
  return turn;
}
