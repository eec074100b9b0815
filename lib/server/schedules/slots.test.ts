import { expect, test } from "vitest";
import { slotAfter, slotAt, timingFault } from "./slots";
import { withoutRetried } from "./starts";

const timing = (cron, timeZone = "UTC") => ({ cron, timeZone, graceSeconds: 600 });

function slots(cron, from, count) {
  const all = [slotAfter(timing(cron, "Europe/Berlin"), new Date(from))];
  while (all.length < count) all.push(slotAfter(timing(cron, "Europe/Berlin"), all.at(-1).dueAt));
  return all;
}

test.each([
  ["follows the zone into summer time", "0 9 * * *", "2027-03-27T00:00Z", ["03-27T08:00", "03-28T07:00"]],
  ["expects a repeated hour's start once", "30 2 * * *", "2027-10-30T12:00Z", ["10-31T00:30", "11-01T01:30"]],
  ["expects nothing at a time that the clock skips", "30 2 * * *", "2027-03-27T00:00Z", ["03-27T01:30", "03-29T00:30"]],
  ["skips the weekend", "0 9 * * 1-5", "2027-01-01T00:00Z", ["01-01T08:00", "01-04T08:00"]],
  ["steps from a start", "5/30 * * * *", "2027-01-01T00:00Z", ["01-01T00:05", "01-01T00:35"]],
  ["steps from zero", "0/15 * * * *", "2027-01-01T00:40Z", ["01-01T00:45", "01-01T01:00"]],
  ["needs both days if the month's has a star", "0 9 */2 * 1", "2027-01-01T00:00Z", ["01-11T08:00", "01-25T08:00"]],
  ["needs both days if the week's has a star", "0 9 1 * */2", "2027-01-01T00:00Z", ["04-01T07:00", "05-01T07:00"]],
  ["takes either day if neither has a star", "0 9 1-31/2 * 1", "2027-01-02T00:00Z", ["01-03T08:00", "01-04T08:00"]],
])("%s", (_name, cron, from, expected) => {
  expect(slots(cron, from, 2).map(({ dueAt }) => dueAt.toISOString().slice(5, 16))).toEqual(expected);
});

test.each(["*/5 * * * *", "0,1,30 * * * *", "0 0 */2 * 1", "30 2 * * *", "@hourly"])(
  "windows of %s never overlap",
  (cron) => {
    for (const from of ["2027-03-28T00:00Z", "2027-10-31T00:00Z"]) {
      const all = slots(cron, from, 30);
      all.slice(1).forEach((slot, index) => {
        expect(slot.opensAt.getTime()).toBeGreaterThanOrEqual(all[index].judgeAt.getTime());
        expect(slot.judgeAt.getTime()).toBeGreaterThan(slot.dueAt.getTime());
        expect(slotAt(timing(cron, "Europe/Berlin"), slot.dueAt)).toEqual(slot);
      });
    }
  },
);

test.each(["every day", "* * * * * *", "61 * * * *", "0 0 31 2 *", "2030-01-01T00:00:00"])("refuses %s", (cron) => {
  expect(timingFault(timing(cron))).toMatchObject({
    field: "cron",
    message: expect.stringContaining("is not a schedule"),
  });
});

test("a retry after a failure is one start, and an overlap is two", () => {
  const second = { runId: "b", at: 20, failedAt: 30 };
  expect(withoutRetried([{ runId: "a", at: 0, failedAt: 10 }, second])).toEqual([second]);
  expect(withoutRetried([{ runId: "a", at: 0, failedAt: 25 }, second])).toHaveLength(2);
});
