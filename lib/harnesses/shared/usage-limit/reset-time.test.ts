import { afterEach, expect, test, vi } from "vitest";
import { nextTry } from "./next-try";
import { readResetTime } from "./reset-time";

/** A Saturday, 23:00 in Berlin, the night before its clocks go forward. */
const NOW = Date.parse("2026-03-28T22:00:00Z");
const MINUTE = 60_000;

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["You've hit your 5-hour limit · resets 11:21pm (UTC)", "2026-03-28T23:21:00"],
  ["You've hit your limit · resets 4am (Europe/Berlin)", "2026-03-29T02:00:00"],
  ["5-hour limit reached ∙ resets 12am", "2026-03-28T23:00:00"],
  [
    "Claude usage limit reached. Your limit will reset at 12pm (America/Argentina/Buenos_Aires).",
    "2026-03-29T15:00:00",
  ],
  ["Your limit will reset at 7pm (Etc/GMT+5).", "2026-03-29T00:00:00"],
  ["You've hit your weekly limit · resets Apr 2, 9:30am (Asia/Calcutta)", "2026-04-02T04:00:00"],
  ["Weekly limit reached · resets Apr 2 at 9am (UTC)", "2026-04-02T09:00:00"],
  ["You've hit your weekly limit · resets Mon 12:00am", "2026-03-29T22:00:00"],
  ["Claude AI usage limit reached|1774746000", "2026-03-29T01:00:00"],
  ["You will regain access on 2026-04-01 at 00:00 UTC.", "2026-04-01T00:00:00"],
  ["You’ve hit your usage limit. Upgrade to Pro, or try again at 11:45 PM.", "2026-03-28T22:45:00"],
  ["You've hit your usage limit. Try again at Apr 3rd, 2026 1:05 PM.", "2026-04-03T11:05:00"],
  ["You've hit your usage limit. Try again in 4 days 2 hours 5 minutes.", "2026-04-02T00:05:00"],
  ["Your quota will reset after 2h3m4s. (Status: 429)", "2026-03-29T00:03:04"],
  ["Usage limit reached for gemini-2.5-pro.\nAccess resets at 5:10 PM PDT.", "2026-03-29T00:10:00"],
  ["Access resets at 6:00 AM GMT+5:30.", "2026-03-29T00:30:00"],
  ["Please retry in 34.000s.", "2026-03-28T22:00:34"],
  ["Free usage exceeded, subscribe to Go [retrying in ~20h]", "2026-03-29T18:00:00"],
  ["Usage limit reached. It will reset in 1 hour and 30 minutes.", "2026-03-28T23:30:00"],
  ["Your limit will reset at 2026-03-29T08:00:00+08:00", "2026-03-29T00:00:00"],
  ["resets tomorrow at 23:30", "2026-03-29T21:30:00"],
  // The seconds were dropped, so this is now and not tomorrow.
  ["resets 10:59pm", "2026-03-28T21:59:00"],
])("%s", (message, expected) => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(new Date(readResetTime(message, NOW) ?? 0).toISOString()).toBe(`${expected}.000Z`);
});

test.each([
  ["2026-11-01T04:00:00Z", "2026-11-01T05:00:00Z"],
  ["2026-11-01T05:30:00Z", "2026-11-01T06:00:00Z"],
])("on the night when clocks go back, 1am comes twice: at %s it is %s", (now, expected) => {
  expect(readResetTime("resets 1am (America/New_York)", Date.parse(now))).toBe(Date.parse(expected));
});

test("a date with no year may be in the next", () => {
  const at = readResetTime("resets Jan 2, 3am (UTC)", Date.parse("2026-12-31T12:00:00Z"));
  expect(at).toBe(Date.parse("2027-01-02T03:00:00Z"));
});

test.each(["Try again later.", "retry 3 of 5", "resets 25:00", "resets in 900 days", "try again in 2 months"])(
  "%s names no time",
  (message) => expect(readResetTime(message, NOW)).toBeUndefined(),
);

test.each([
  ["takes a field over the words", { message: "retry in 1h", resetsAt: NOW + MINUTE }, 0, 1, false],
  ["backs off with no time", { message: "429" }, 0, 1, true],
  ["backs off further", { message: "429" }, 3, 8, true],
  ["tries every half hour at least", { message: "429" }, 40, 30, true],
  ["backs off from a time that has passed", { message: "429", resetsAt: NOW - 1 }, 1, 2, true],
  ["stops believing in a second", { message: "retry in 1s" }, 4, 2, false],
])("the next try %s", (_name, limit, waits, minutes, isGuess) => {
  expect(nextTry(limit, waits, NOW)).toEqual({ at: NOW + minutes * MINUTE, isGuess });
});

test("there is no next try for an empty account, or after a day of guesses", () => {
  expect(nextTry({ message: "Quota exceeded. Check your plan and billing details." }, 0, NOW)).toBeNull();
  expect(nextTry({ message: "429" }, 52, NOW)).toBeNull();
});
