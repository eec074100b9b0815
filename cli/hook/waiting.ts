import { PROCESS_ENDED } from "@/lib/protocol/withdrawal";
import { sleep, withTimeout } from "@/lib/sdk/retry";
import { HOLD_SECONDS } from "./deadlines";
import type { Hook } from "./hook";
import { isAlive } from "./processes";

const POLL_MS = 250;

/** Gives its result, or null once the signal has aborted or there is nothing more to wait for. */
export type Waiter<T> = (signal: AbortSignal) => Promise<T | null>;

/** Why a wait ended with no answer. `reason` is for the card, and `text` for the agent. */
export type GaveUp = { kind: "gave_up"; reason: string; text: string };

export const gaveUp = (reason: string, text = reason): GaveUp => ({ kind: "gave_up", reason, text });

/** Waits until `check`, which reads only this machine, gives a result. */
export const polling =
  <T>(check: () => T | null): Waiter<T> =>
  async (signal) => {
    for (; !signal.aborted; await sleep(POLL_MS, signal)) {
      const found = check();
      if (found !== null) return found;
    }
    return null;
  };

/** The first result of these. Gives up at the hook's deadline, when the hook is told to end, or when the harness dies. */
export async function firstOf<T>(hook: Hook, waiters: Waiter<T>[]): Promise<T | GaveUp> {
  const died = gaveUp(PROCESS_ENDED);
  const all: Waiter<T | GaveUp>[] = [...waiters, polling(() => (isAlive(hook.harness.pid) ? null : died))];
  // Measured from the hook's start, as the harness's timeout is.
  const result = await withTimeout((HOLD_SECONDS - process.uptime()) * 1000, hook.killed, (signal) => {
    return new Promise<T | GaveUp | null>((resolve, reject) => {
      if (signal.aborted) return resolve(null);
      signal.addEventListener("abort", () => resolve(null));
      for (const waiter of all) waiter(signal).then((found) => found !== null && resolve(found), reject);
    });
  });
  if (result !== null) return result;
  if (hook.killed.aborted) return gaveUp(hook.killed.reason);
  return gaveUp(
    "Nobody answered before the hook's deadline.",
    "The request expired: nobody answered in time. It was not rejected.",
  );
}
