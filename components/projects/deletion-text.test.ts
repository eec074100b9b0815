import { expect, test } from "vitest";
import { deletionText } from "./deletion-text";

const NOTHING = { rules: 0, schedules: 0, tokens: 0, hosts: 0, destinations: [] };

test("it names all that goes, and only that", () => {
  expect(deletionText(0, NOTHING)).toEqual(["The project is empty."]);
  expect(deletionText(3, { rules: 2, schedules: 1, tokens: 1, hosts: 1, destinations: ["Ops"] })).toEqual([
    "This deletes 3 runs, 2 rules, 1 schedule, 1 agent token and 1 machine.",
    "Its agents can no longer report or ask, until they are connected to another project.",
    "“Ops” will get no more notifications, being limited to this project.",
  ]);
});
