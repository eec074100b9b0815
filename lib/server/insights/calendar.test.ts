import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/values/durations";
import { bucketStarts, earlierStarts, type Unit } from "./calendar";

const written = (starts: number[]) => starts.map((at) => new Date(at).toISOString().slice(5, 16));

test.each<[string, string, Unit, string, string[]]>([
  ["a day of 23 hours", "Europe/Berlin", "day", "2027-03-27T12:00Z", ["03-27T23:00", "03-28T22:00", "03-29T22:00"]],
  ["a day of 25 hours", "America/New_York", "day", "2026-10-31T12:00Z", ["11-01T04:00", "11-02T05:00", "11-03T05:00"]],
  ["a day with no midnight", "America/Santiago", "day", "2026-09-05T12:00Z", ["09-06T04:00", "09-07T03:00"]],
  ["a midnight that comes twice", "America/Havana", "day", "2026-10-31T12:00Z", ["11-01T04:00", "11-02T05:00"]],
  ["a change by half an hour", "Australia/Lord_Howe", "day", "2026-10-03T00:00Z", ["10-03T13:30", "10-04T13:00"]],
  ["days half an hour off", "Asia/Kolkata", "day", "2027-01-01T18:29:59.5Z", ["01-01T18:30", "01-02T18:30"]],
  ["hours a quarter off", "Asia/Kathmandu", "hour", "2027-01-01T00:20:10Z", ["01-01T01:15", "01-01T02:15"]],
  ["an hour that comes twice", "Europe/Berlin", "hour", "2026-10-24T23:30Z", ["10-25T00:00", "10-25T01:00"]],
])("%s, in %s", (_, timeZone, unit, start, expected) => {
  const from = Date.parse(start);
  const [first, ...rest] = bucketStarts(from, from + 3 * DAY_MS, unit, timeZone);
  expect([first, written(rest.slice(0, expected.length))]).toEqual([from, expected]);
});

test("the days of the period before start at their own midnights, across a change of the clocks", () => {
  const from = Date.parse("2027-03-29T12:00Z");
  const starts = bucketStarts(from, from + 3 * DAY_MS, "day", "Europe/Berlin");
  expect(written(earlierStarts(starts, 3 * DAY_MS, "day", "Europe/Berlin"))).toEqual([
    "03-26T12:00",
    "03-26T23:00",
    "03-27T23:00",
    "03-28T22:00",
  ]);
});
