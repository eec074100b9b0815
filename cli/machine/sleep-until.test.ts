import { afterEach, expect, test, vi } from "vitest";
import { sleepUntil } from "./sleep-until";

const HOUR = 3_600_000;

afterEach(() => vi.useRealTimers());

test("a laptop that slept through the time goes on as soon as it wakes", async () => {
  vi.useFakeTimers({ now: 0 });
  const woke = vi.fn();
  void sleepUntil(3 * HOUR, new AbortController().signal).then(woke);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(woke).not.toHaveBeenCalled();
  // The clock moves and the timers do not, as in a suspend.
  vi.setSystemTime(4 * HOUR);
  await vi.advanceTimersByTimeAsync(5000);
  expect(woke).toHaveBeenCalled();
});
