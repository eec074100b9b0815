import { expect, test } from "vitest";
import { keptOptions } from "./resume";

const kept = { switches: ["--yolo"], withValue: ["-m", "--model"], withValues: ["--tools"] };

test.each([
  [
    ["agent", "-p", "Fix it", "--yolo", "-m", "big", ""],
    ["--yolo", "-m", "big"],
  ],
  [
    ["agent", "-m", "big", "Fix it"],
    ["-m", "big"],
  ],
  [["agent", "--model=a=b", "Fix it"], ["--model=a=b"]],
  [
    ["agent", "--tools", "Bash(git *)", "Edit", "--resume", "1"],
    ["--tools", "Bash(git *)", "Edit"],
  ],
  [["agent", "Never use --yolo"], []],
  [["agent", "--", "--yolo"], []],
])("of %j, a resumed agent keeps %j", (args, expected) => {
  expect(keptOptions(args, kept)).toEqual(expected);
});
