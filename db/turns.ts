import { setImmediate as yieldToOthers } from "node:timers/promises";

/**
 * Gives a function that waits for a turn of the event loop to itself. Node accepts one connection in each turn, so the
 * queries of several pages must not crowd into a few long ones while agents are connecting.
 */
export function takingTurns(): () => Promise<void> {
  let last = Promise.resolve();
  return () => {
    last = last.then(() => yieldToOthers());
    return last;
  };
}
