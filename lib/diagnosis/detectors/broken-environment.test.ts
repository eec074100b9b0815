import { expect, test } from "vitest";
import { findingsOf, judged, rejected, rounds, shell } from "../progress/examples";

const found = (events) => findingsOf("broken_environment", events);

test.each([
  ["sh: 1: vitest: not found", "the command `vitest` is missing"],
  ["/bin/bash: line 1: pytest: command not found", "the command `pytest` is missing"],
  ["'jest' is not recognized as an internal or external command,", "the command `jest` is missing"],
  ['npm error Missing script: "test"', "the script `test` is missing"],
  ["Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /app/a.js", "`zod` is not installed"],
  ["a.ts(1,1): error TS2307: Cannot find module '@scope/kit' or its types.", "`@scope/kit` is not installed"],
  ["/usr/bin/python3: No module named pytest", "`pytest` is not installed"],
  ["E   ModuleNotFoundError: No module named 'numpy'\n1 error in 0.1s", "`numpy` is not installed"],
])("%s", (output, what) => {
  expect(found([rejected("tests", output)])).toMatchObject([
    { layer: "harness", summary: `\`tests\` cannot judge the work, because ${what}.` },
  ]);
});

test.each([
  "Error: Cannot find module './cart.js'",
  "a.ts(1,1): error TS2307: Cannot find module '@/lib/cart'.",
  "ModuleNotFoundError: No module named 'shop.cart'",
  "sh: 1: frob: not found\nFAILED a.py::test_shell - assert 127 == 0\n1 failed, 40 passed in 1.0s",
  "AssertionError: expected 'command not found'",
])("the change is at fault for %j", (output) => {
  expect(found([rejected("tests", output)])).toEqual([]);
});

test("is seen from an exit code alone, and in the agent's own run", () => {
  expect(found([judged({ name: "tests", ok: false, exitCode: 127 })])).toHaveLength(1);
  expect(found([shell("npm test | tail", "sh: 1: vitest: not found", 0)])).toHaveLength(1);
});

test("lets the agent guess twice at the project's runner", () => {
  const guesses = [
    shell("pytest", "bash: pytest: command not found", 127),
    shell("python -m pytest", "/usr/bin/python: No module named pytest", 1),
  ];
  expect(found(guesses)).toEqual([]);
  expect(found([...guesses, ...guesses])).not.toEqual([]);
});

test("clears once the check runs, even red", () => {
  expect(found([rejected("tests", "sh: 1: vitest: not found"), ...rounds(3)])).toMatchObject([{ open: false }]);
});
