import { onWake, wakeHere } from "@/db/wake";

const POLL_MS = 1000;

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

/** Calls `listener` when the thing is announced, or the shared poll finds it. Gives a function that stops this. */
export function onChange(watch: Watch, id: string, listener: () => void): () => void {
  const leave = [onWake(watch.topic(id), listener), join(watch, id)];
  return () => {
    for (const stop of leave) stop();
  };
}
