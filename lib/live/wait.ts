import { onWake } from "@/db/wake";
import { onRevoked, refuseIfRevoked } from "./revocation";
import { onChange, type Watch } from "./watch";

export type { Watch };

/** The server is shutting down: every wait answers at once, and its client comes back to another. */
export const CLOSING = "closing";

export interface Wait<T> {
  watch: Watch;
  id: string;
  seconds: number;
  signal: AbortSignal;
  read(): Promise<T>;
  isDone(value: T): boolean;
}

/**
 * Reads until the value is done or time is up. Holds no database connection in between. If the caller's token or
 * session ends meanwhile, it throws a 401 refusal.
 */
export async function waitFor<T>({ watch, id, seconds, signal, read, isDone }: Wait<T>): Promise<T> {
  if (seconds <= 0) return read();
  let over = signal.aborted;
  let wakeUp = () => {};
  const giveUp = () => {
    over = true;
    wakeUp();
  };
  const timer = setTimeout(giveUp, seconds * 1000);
  signal.addEventListener("abort", giveUp);
  const leave = [onChange(watch, id, () => wakeUp()), onWake(CLOSING, giveUp), onRevoked(giveUp)];
  try {
    for (let waited = false; ; waited = true) {
      // Armed before the read, so that a commit during the read is not missed.
      const woken = new Promise<void>((resolve) => {
        wakeUp = resolve;
      });
      const value = await read();
      if (over || isDone(value)) {
        // News can outrun word of a revocation that came before it.
        if (waited || over) await refuseIfRevoked();
        return value;
      }
      await woken;
      if (signal.aborted) return value;
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    for (const stop of leave) stop();
  }
}
