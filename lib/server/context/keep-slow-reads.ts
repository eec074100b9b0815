import { type Context, serverState } from "./context";
import { scopeOf } from "./scope";

const LONGEST_MS = 60_000;

/**
 * For what an open screen reads again on every change. A read that took `slowMs` or more is kept `restFactor` times as long,
 * so that open tabs cannot hog the server. Only callers who see the same projects share one.
 */
export function keepSlowReads<T>(name: string, { slowMs, restFactor }: { slowMs: number; restFactor: number }) {
  const cacheOf = serverState(name, () => new Map<string, { until: number; value: Promise<T> }>());
  return async (ctx: Context, subject: unknown[], read: () => Promise<T>): Promise<T> => {
    const kept = cacheOf(ctx);
    const startedAt = ctx.clock.monotonic();
    for (const [key, { until }] of kept) if (until <= startedAt) kept.delete(key);
    const key = JSON.stringify([scopeOf(ctx.caller), subject]);
    const found = kept.get(key);
    if (found) return found.value;
    const entry = { until: Infinity, value: read() };
    kept.set(key, entry);
    const failed = await entry.value.then(
      () => false,
      () => true,
    );
    const tookMs = ctx.clock.monotonic() - startedAt;
    entry.until = failed || tookMs < slowMs ? 0 : ctx.clock.monotonic() + Math.min(tookMs * restFactor, LONGEST_MS);
    return entry.value;
  };
}
