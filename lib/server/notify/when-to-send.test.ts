import { expect, test } from "vitest";
import { DEFAULT_PREFERENCES } from "@/lib/protocol/notify";
import type { ResolvedNotice } from "./resolve-notices";
import { dispositionOf, isQuiet, reminderTime, type SentBefore } from "./when-to-send";

const MINUTE = 60_000;
const NOW = Date.parse("2030-07-01T12:00:00Z");
const ago = (minutes: number) => NOW - minutes * MINUTE;
const REQUEST: ResolvedNotice = {
  kind: "request",
  key: "one",
  group: null,
  title: "Push?",
  lines: [],
  path: "/",
  project: "default",
  runId: "run",
  recipients: { people: [], byName: false, settings: {} },
  open: true,
  muted: false,
};

test.each<[string, Partial<ResolvedNotice>, Partial<SentBefore>, string]>([
  ["an open request is sent", {}, {}, "send"],
  ["a closed one is not", { open: false }, {}, "skip"],
  ["nor is one of a muted run", { muted: true }, {}, "skip"],
  ["a fresh prompt at the desk waits", { atDeskSince: new Date(ago(2.9)) }, {}, "hold"],
  ["so does its reminder", { kind: "reminder", atDeskSince: new Date(ago(2)) }, {}, "hold"],
  ["after three minutes it is sent", { atDeskSince: new Date(ago(3)) }, {}, "send"],
  ["a finding that returns at once waits", { kind: "stuck" }, { sentAt: [ago(10)] }, "hold"],
  ["and is sent if it lasts", { kind: "stuck" }, { sentAt: [ago(30)] }, "send"],
  ["the third time it waits longer", { kind: "stuck" }, { sentAt: [ago(90), ago(45)] }, "hold"],
  ["one more run on a silent host is no news", { kind: "stuck" }, { groupKnown: true }, "skip"],
])("%s", (_name, notice, sentBefore, kind) => {
  const disposition = dispositionOf(
    { ...REQUEST, ...notice },
    { preferences: DEFAULT_PREFERENCES, reader: { kind: "shared", destinationId: "hook" } },
    { sentAt: [], groupKnown: false, ...sentBefore },
    NOW,
    NOW,
  );
  expect(disposition.kind).toBe(kind);
});

test.each([
  ["2030-07-01T19:59:00Z", "Europe/Berlin", false],
  ["2030-07-01T20:00:00Z", "Europe/Berlin", true],
  ["2030-07-01T22:00:00Z", "Europe/Berlin", true],
  ["2030-07-02T05:00:00Z", "Europe/Berlin", false],
  ["2030-01-02T05:00:00Z", "Europe/Berlin", true],
  ["2030-07-01T20:00:00Z", "America/Los_Angeles", false],
  ["2030-07-02T01:00:00Z", "Asia/Kathmandu", true],
])("at %s in %s, it is between 22:00 and 07:00: %s", (at, timeZone, quiet) => {
  expect(isQuiet({ from: "22:00", to: "07:00", timeZone }, Date.parse(at))).toBe(quiet);
  expect(isQuiet({ from: "07:00", to: "22:00", timeZone }, Date.parse(at))).toBe(!quiet);
});

test.each([
  [1, undefined],
  [8, 6 * MINUTE],
  [60, 50 * MINUTE],
])("a request that lives %d minutes is recalled at %s ms", (minutes, at) => {
  expect(reminderTime(new Date(0), new Date(minutes * MINUTE))?.getTime()).toBe(at);
});
