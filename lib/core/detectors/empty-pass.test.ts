import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { findingsOf, judged, rounds, shell } from "../testing/verdicts";

test.each([
  [{ passed: 0, failed: 0 }, "`tests` passed without running any tests."],
  [{ passed: 0, skipped: 12 }, "`tests` passed, but every test was skipped."],
  [{ failed: 0, skipped: 12 }, "`tests` passed, but every test was skipped."],
  [{ output: "No tests found, exiting with code 0" }, "`tests` passed without running any tests."],
  [{ output: "==== 3 skipped in 0.01s ====" }, "`tests` passed, but every test was skipped."],
  [{ output: "?   \texample/app\t[no test files]" }, "`tests` passed without running any tests."],
])("%j is not verified", (check, summary) => {
  const { run } = replay([judged({ name: "tests", ok: true, ...check })]);
  expect(run.verified).toBe(false);
  expect(run.findings).toMatchObject([{ reason: "empty_pass", level: "warning", summary }]);
});

test.each([{ output: "" }, { passed: 1, skipped: 40 }, { output: "ok  \texample/app\t0.01s" }])(
  "%j checked something",
  (check) => {
    expect(replay([judged({ name: "tests", ok: true, ...check })]).run).toMatchObject({ verified: true, findings: [] });
  },
);

test("is seen in the agent's own run", () => {
  expect(findingsOf("empty_pass", [shell("npm test", "No tests found, exiting with code 0", 0)])).toHaveLength(1);
});

test("clears when tests run", () => {
  const events = [judged({ name: "tests", ok: true, passed: 0 }), ...rounds(0)];
  expect(findingsOf("empty_pass", events)).toMatchObject([{ open: false, clearedBy: "e1" }]);
});

test.each([
  ["exits 1 behind a pipe", shell("npx vitest run 2>&1 | tail -10", "No test files found, exiting with code 1", 0)],
  ["is still running", { ...shell("go test ./...", "?   \texample/cmd\t[no test files]"), status: "running" }],
  ["was asked for a test that is not there", shell("go test ./a -run Nope", "ok  \ta\t0.1s [no tests to run]", 0)],
])("a runner that %s raises nothing, and has not passed", (_name, step) => {
  expect(replay([step]).run).toMatchObject({ findings: [], progress: { status: "unknown" } });
});
