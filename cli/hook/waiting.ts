import { PROCESS_ENDED } from "@/lib/protocol/withdrawal";
import { sleep, within } from "@/lib/sdk/retry";
import { HOLD_SECONDS } from "./deadlines";
import { isAlive } from "./processes";
import type { Session } from "./session";

const LOOK_EVERY_MS = 250;

/** Gives its result, or null once the signal has aborted or there is nothing more to wait for. */
export type Waiter<T> = (signal: AbortSignal) => Promise<T | null>;

/** Why a wait ended with no answer. `reason` is for the card, and `text` for the agent. */
export type GaveUp = { kind: "gave_up"; reason: string; text: string };

export const gaveUp = (reason: string, text = reason): GaveUp => ({ kind: "gave_up", reason, text });

/** Waits until `look` finds something on this machine. */
export const watching =
  <T>(look: () => T | null): Waiter<T> =>
  async (signal) => {
    for (; !signal.aborted; await sleep(LOOK_EVERY_MS, signal)) {
      const found = look();
      if (found !== null) return found;
    }
    return null;
  };

/** The first result of these, unless the hook's deadline comes first, or its own end or the harness's. */
export async function firstOf<T>(session: Session, waiters: Waiter<T>[]): Promise<T | GaveUp> {
  const died = gaveUp(PROCESS_ENDED);
  const all: Waiter<T | GaveUp>[] = [...waiters, watching(() => (isAlive(session.harness.pid) ? null : died))];
  // Measured from the hook's start, as the harness's timeout is.
  const result = await within((HOLD_SECONDS - process.uptime()) * 1000, session.killed, (signal) => {
    return new Promise<T | GaveUp | null>((resolve, reject) => {
      if (signal.aborted) return resolve(null);
      signal.addEventListener("abort", () => resolve(null));
      for (const waiter of all) waiter(signal).then((found) => found !== null && resolve(found), reject);
    });
  });
  if (result !== null) return result;
  if (session.killed.aborted) return gaveUp(session.killed.reason);
  return gaveUp(
    "Nobody answered before the hook's deadline.",
    "The request expired: nobody answered in time. It was not rejected.",
  );
}
