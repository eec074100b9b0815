import type { ServerUnreachable } from "./transport";

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface RetryOptions {
  /** Ends the trying. Use `AbortSignal.timeout` for a deadline. */
  signal?: AbortSignal;
  /** Called once for each outage of the server. */
  onUnreachable?: (failure: ServerUnreachable) => void;
}

/** Resolves after `ms`, or as soon as the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve(!signal?.aborted && ms > MAX_TIMER_MS ? sleep(ms - MAX_TIMER_MS, signal) : undefined);
    };
    const timer = setTimeout(wake, Math.min(ms, MAX_TIMER_MS));
    signal?.addEventListener("abort", wake);
  });
}

/** Doubles up to 3 s, with jitter so that many agents do not all return to a restarted server at once. */
export function backoffMs(failures: number, failure?: ServerUnreachable): number {
  return Math.max(failure?.retryAfterMs ?? 0, Math.min(3000, 200 * 2 ** failures) * (0.5 + Math.random() / 2));
}

/** Tries until the server answers. The result is `unreachable` only when the signal aborted first. */
export async function retry<T extends { kind: string }>(
  attempt: () => Promise<T | ServerUnreachable>,
  { signal, onUnreachable }: RetryOptions,
): Promise<T | ServerUnreachable> {
  for (let failures = 0; ; failures++) {
    const result = await attempt();
    if (!isUnreachable(result) || signal?.aborted) return result;
    if (failures === 0) onUnreachable?.(result);
    await sleep(backoffMs(failures, result), signal);
    if (signal?.aborted) return result;
  }
}

const isUnreachable = (result: { kind: string }): result is ServerUnreachable => result.kind === "unreachable";

/**
 * Runs `work` with a signal that aborts after `ms`, or with `outer`. Unlike AbortSignal.any with AbortSignal.timeout,
 * it takes any duration, and garbage collection cannot drop its timer.
 */
export async function withTimeout<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const end = () => limit.abort();
  if (outer?.aborted) end();
  outer?.addEventListener("abort", end);
  void sleep(ms, limit.signal).then(end);
  try {
    return await work(limit.signal);
  } finally {
    outer?.removeEventListener("abort", end);
    end();
  }
}
