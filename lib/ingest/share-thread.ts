import { performance } from "node:perf_hooks";
import { setTimeout as sleep, setImmediate as yieldToOthers } from "node:timers/promises";

const shared = globalThis as { loopwatchLastSlice?: Promise<void> };

async function untilIdle(limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  let busy: boolean;
  do {
    const before = performance.eventLoopUtilization();
    await sleep(2);
    // A timer that is overdue fires before the sockets are read.
    await yieldToOthers();
    busy = performance.eventLoopUtilization(before).utilization > 0.5;
  } while (busy && performance.now() < deadline);
}

/**
 * The embedded database works on the thread that answers calls, and a call needs it a dozen times. So slices run one at
 * a time, and after each the thread does whatever else it has, for at most as long as the slice took.
 */
export function shareThread<T>(slice: () => Promise<T>): Promise<T> {
  let began = 0;
  const result = (shared.loopwatchLastSlice ?? Promise.resolve()).then(() => {
    began = performance.now();
    return slice();
  });
  const rest = () => untilIdle(performance.now() - began);
  shared.loopwatchLastSlice = result.then(rest, rest);
  return result;
}
