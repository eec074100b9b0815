/** Lets the commits of one moment share a call, and a decision reach its agent before the screens are read again. */
export const GATHER_MS = 100;

/** Calls `act` once for any number of `ask`s, as soon as the shortest gap that was asked for has passed since its last call. */
export function createPacer(act: () => void) {
  let actedAt = -Infinity;
  let due: { at: number; timer: NodeJS.Timeout } | undefined;
  function cancel() {
    clearTimeout(due?.timer);
    due = undefined;
  }
  function ask(gapMs: number, delayMs = GATHER_MS) {
    const now = performance.now();
    const at = Math.max(now + delayMs, actedAt + gapMs);
    if (due && due.at <= at) return;
    cancel();
    const timer = setTimeout(() => {
      due = undefined;
      actedAt = performance.now();
      act();
    }, at - now);
    due = { at, timer };
  }
  return { ask, cancel };
}
