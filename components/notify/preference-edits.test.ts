import { expect, test } from "vitest";
import { DEFAULT_PREFERENCES } from "@/lib/protocol/notify";
import { changeOf, formValuesOf } from "./preference-edits";

const NIGHT = { from: "22:00", to: "07:00", timeZone: "UTC" };

test.each([
  [NIGHT, { finished: true }, { finished: true }],
  [NIGHT, { to: "08:00" }, { quietHours: { to: "08:00" } }],
  [NIGHT, { quiet: false, to: "08:00" }, { quietHours: null }],
  [null, { quiet: true }, { quietHours: NIGHT }],
  [null, { to: "08:00" }, {}],
  [null, { project: "" }, { project: null }],
])("a save sends only what was changed: %#", (quietHours, changes, preferences) => {
  const stored = formValuesOf({ name: "Phone", preferences: { ...DEFAULT_PREFERENCES, quietHours } }, "UTC");
  expect(changeOf({ ...stored, ...changes }, changes)).toEqual({ preferences });
});
