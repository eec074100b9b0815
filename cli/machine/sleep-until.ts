import { sleep } from "@/lib/sdk/retry";

const LOOK_EVERY_MS = 5000;

/** Waits for a time of day, or the signal. One long timer would not do: timers stand still while a laptop sleeps. */
export async function sleepUntil(at: number, signal: AbortSignal): Promise<void> {
  while (Date.now() < at && !signal.aborted) await sleep(Math.min(LOOK_EVERY_MS, at - Date.now()), signal);
}
