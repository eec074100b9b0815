import { expect, test } from "vitest";
import { isoTimestamp } from "./timestamp";

test("a time reads as `toISOString` gives it, whichever came before", () => {
  const steps = [0, 0.9, 1, 9, 10, 99, 100, 999.5, 1000, 59_999, 60_000, 3_599_999, 3_600_000, 86_399_999, 86_400_000];
  const days = [0, -86_400_000, Date.UTC(2028, 1, 29), Date.UTC(9999, 11, 31)];
  const times = days.flatMap((day) => steps.flatMap((step) => [day + step, day + step, day - step]));
  expect(times.map(isoTimestamp)).toEqual(times.map((at) => new Date(at).toISOString()));
});

test("a time that is none is refused, and the next is still right", () => {
  expect(() => isoTimestamp(Number.NaN)).toThrow(RangeError);
  expect(isoTimestamp(1500)).toBe("1970-01-01T00:00:01.500Z");
});
