import { onWake, wakeHere } from "@/db/wake";

const POLL_MS = 1000;

/** The server is shutting down: every wait answers at once, and its client comes back to another. */
export const CLOSING = "closing";

/** A kind of thing that callers wait for. */
export interface Watch {
  name: string;
  topic(id: string): string;
  /** Which of these are worth reading again. One query, however many are waiting. */
  poll(ids: string[]): Promise<string[]>;
}

const shared = globalThis as { loopwatchWaiters?: Map<string, Map<string, number>> };
shared.loopwatchWaiters ??= new Map();
const waitersByWatch = shared.loopwatchWaiters;

/** Runs while anyone waits, and finds whatever a lost or disabled NOTIFY did not announce. */
async function pollWhileWaited(watch: Watch, waiters: Map<string, number>): Promise<void> {
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
    if (waiters.size === 0) break;
    const ready = await watch.poll([...waiters.keys()]).catch(() => []);
    for (const id of ready) wakeHere(watch.topic(id));
  }
  waitersByWatch.delete(watch.name);
}

function join(watch: Watch, id: string): () => void {
  const polling = waitersByWatch.get(watch.name);
  const waiters = polling ?? new Map<string, number>();
  waiters.set(id, (waiters.get(id) ?? 0) + 1);
  if (!polling) {
    waitersByWatch.set(watch.name, waiters);
    void pollWhileWaited(watch, waiters);
  }
  return () => {
    const left = (waiters.get(id) ?? 1) - 1;
    if (left === 0) waiters.delete(id);
    else waiters.set(id, left);
  };
}

export interface Wait<T> {
  watch: Watch;
  id: string;
  seconds: number;
  signal: AbortSignal;
  read(): Promise<T>;
  isDone(value: T): boolean;
}

/** Reads until the value is done or time is up. Holds no database connection in between. */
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
  const leave = [onWake(watch.topic(id), () => wakeUp()), onWake(CLOSING, giveUp), join(watch, id)];
  try {
    while (true) {
      // Armed before the read, so that a commit during the read is not missed.
      const woken = new Promise<void>((resolve) => {
        wakeUp = resolve;
      });
      const value = await read();
      if (over || isDone(value)) return value;
      await woken;
      if (signal.aborted) return value;
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    for (const stop of leave) stop();
  }
}
