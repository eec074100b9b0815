import { expect, test } from "vitest";
import { findingsOf, judged, rejected, rounds, shell } from "../testing/verdicts";

const idle = { type: "run.idle", reason: "no_work" };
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
  expect(found([shell("npm test | tail", "sh: 1: vitest: not found", 0), idle])).toHaveLength(1);
});

test("is nothing while the agent installs what is missing", () => {
  const missing = shell("npm test", "sh: 1: vitest: not found", 127);
  expect(
    found([missing, shell("npm ci", "added 90 packages", 0), shell("npm test", "3 passed in 0.1s", 0), idle]),
  ).toEqual([]);
});

test("blames the program that is missing, until it runs", () => {
  const line = "go vet ./... 2>&1; staticcheck ./... 2>&1 || true";
  const missing = [shell(line, "zsh: command not found: staticcheck", 0), idle];
  expect(found(missing)).toMatchObject([{ open: true, summary: expect.stringMatching(/^`staticcheck/) }]);
  expect(found([...missing, shell(line, "", 0)])).toMatchObject([{ open: false }]);
  expect(found([shell("npx tsc; jq . a.json", "bash: jq: command not found", 127), idle])).toEqual([]);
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
