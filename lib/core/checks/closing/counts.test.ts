import { expect, test } from "vitest";
import { readCheckOutput } from "../read-output";

const counts = (output: string) => {
  const reading = readCheckOutput(output);
  return reading && [reading.passed, reading.failed];
};
const xctest = (all: number, failed: number) =>
  `Test Suite 'Cart' finished at 2026-01-01 10:00:00.000\n\t Executed ${all} tests, with ${failed} failures (0 unexpected) in 0.1 (0.2) seconds\n`;
const karma = (rest: string) => `Chrome Headless 120.0.0.0 (Linux x86_64): Executed ${rest} (0.05 secs / 0.01 secs)\n`;

// Written from each runner's documented format, not captured. Captured output is in ../fixtures.
test.each([
  ["mix", "Finished in 0.03 seconds\n1 doctest, 5 tests, 2 failures, 1 skipped\n\nRandomized with seed 1", 3, 2],
  ["mix", "2 tests, 0 failures (4 excluded)", 2, 0],
  ["mix", "4 tests, 0 failures, 4 excluded", 0, 0],
  ["mix", "There are no tests to run", 0, 0],
  ["XCTest", xctest(2, 0) + xctest(4, 2) + xctest(6, 2) + xctest(6, 2), 4, 2],
  ["XCTest", "Executed 1 test, with 1 test skipped and 0 failures (0 unexpected) in 0.1 (0.1) seconds", 0, 0],
  ["Swift Testing", `${xctest(0, 0)}✔ Test run with 2 tests in 1 suite passed after 0.001 seconds.`, 2, 0],
  ["Swift Testing", "✘ Test run with 5 tests failed after 0.002 seconds with 2 issues.", 3, 2],
  ["dart", "00:00 +1: adds\n00:01 +3 ~1 -2: Some tests failed.", 3, 2],
  ["dart", "00:01 +2: All tests passed!", 2, 0],
  ["dart", "00:01 +0 ~2: All tests skipped.", 0, 0],
  ["dart", "No tests ran.", 0, 0],
  ["sbt", "[info] Tests: succeeded 3, failed 2, canceled 0, ignored 1, pending 0\n[info] *** 2 TESTS FAILED ***", 3, 2],
  ["sbt", "[info] Passed: Total 2, Failed 0, Errors 0, Passed 2\n[success] Total time: 3 s", 2, 0],
  ["sbt", "[info] No tests to run for Test / testOnly\n[success] Total time: 1 s", 0, 0],
  ["karma", `${karma("1 of 6 SUCCESS")}${karma("5 of 6 (2 FAILED) (skipped 1)")}TOTAL: 2 FAILED, 3 SUCCESS`, 3, 2],
  ["karma", `${karma("1 of 2 SUCCESS")}${karma("2 of 2 SUCCESS")}TOTAL: 2 SUCCESS`, 2, 0],
  ["karma", karma("0 of 0 SUCCESS"), 0, 0],
  ["cypress", "│ Tests:   6 │\n│ Passing: 3 │\n│ Failing: 2 │\n│ Pending: 1 │\n│ Skipped: 0 │", 3, 2],
  ["cypress", "Can't run because no spec files were found.", 0, 0],
  ["zig", "3 passed; 1 skipped; 2 failed.", 3, 2],
  ["zig", "All 2 tests passed.", 2, 0],
  ["zig", "All 0 tests passed.", 0, 0],
  ["zig", "Build Summary: 1/3 steps succeeded; 1 failed; 3/6 tests passed; 1 skipped; 2 failed", 3, 2],
  [
    "GoogleTest",
    "[  PASSED  ] 3 tests.\n[  FAILED  ] 2 tests, listed below:\n[  FAILED  ] A.b\n\n 2 FAILED TESTS",
    3,
    2,
  ],
  ["GoogleTest", "[  PASSED  ] 0 tests.", 0, 0],
  ["Catch2", "test cases: 5 | 3 passed | 2 failed\nassertions: 9 | 7 passed | 2 failed", 3, 2],
  ["Automake", "# TOTAL: 6\n# PASS:  3\n# SKIP:  1\n# XFAIL: 0\n# FAIL:  2\n# XPASS: 0\n# ERROR: 0", 3, 2],
  ["node-tap", "# { total: 6, pass: 3, fail: 2, skip: 1 }", 3, 2],
  ["Cucumber", "6 scenarios (2 failed, 1 skipped, 3 passed)\n18 steps (2 failed, 16 passed)", 3, 2],
  ["clojure.test", "Ran 5 tests containing 9 assertions.\n2 failures, 0 errors.", 3, 2],
  ["testthat", "[ FAIL 2 | WARN 0 | SKIP 1 | PASS 3 ]", 3, 2],
  ["Bazel", "Executed 2 out of 5 tests: 3 tests pass and 2 fail locally.", 3, 2],
  ["Pest", "  Tests:    2 failed, 1 skipped, 3 passed (5 assertions)\n  Duration: 0.10s", 3, 2],
  ["tasty", "2 out of 5 tests failed (0.01s)", 3, 2],
  ["busted", "3 successes / 2 failures / 0 errors / 1 pending : 0.01 seconds", 3, 2],
  ["EUnit", "  Failed: 2.  Skipped: 1.  Passed: 3.", 3, 2],
  ["dotnet", "Test summary: total: 6, failed: 2, succeeded: 3, skipped: 1, duration: 1.1s", 3, 2],
  ["Turborepo", "No tasks were executed as part of this run.\n\n Tasks:    0 successful, 0 total", 0, 0],
])("%s: %j", (_runner, output, passed, failed) => {
  expect(counts(output)).toEqual([passed, failed]);
});

const table = "src/cart.js | 100 | 100\n".repeat(30);

test.each([
  ["suites add up", "4 examples, 1 failure\nnext\n9 examples, 0 failures", 12, 1],
  ["an empty suite beside a full one", "9 examples, 0 failures\nnext\n0 examples, 0 failures", 9, 0],
  ["a coverage table after the counts", `  2 tests failed\n${table}`, null, 2],
  ["a test's own log", "3 passed, 1 failed\n..\n12 examples, 0 failures", 12, 0],
  ["a test's own log, behind a name", "[worker] 3 passed, 1 failed\n12 examples, 0 failures", 12, 0],
  ["a log under a known runner", "5 tests, 1 failure\n\n      Tests  2 passed (2)", 2, 0],
  ["another runner after a known one", "      Tests  2 passed (2)\n\n1..1\nnot ok 1 totals", 2, 1],
  ["another runner after an empty one", "No tests found, exiting with code 0\n9 examples, 0 failures", 9, 0],
  ["expected failures", "  2 tests passed\n  1 known failure", 2, 0],
  ["a failure marked to do", "1..2\nok 1 adds\nnot ok 2 totals # TODO", 1, 0],
  ["the tail of TAP", "ok 8 adds\nnot ok 9 totals", null, 1],
  ["thousands", "1,204 tests, 0 failures", 1204, 0],
  ["one Gradle project without tests", "> Task :a:test\n> Task :b:test NO-SOURCE\nBUILD SUCCESSFUL in 1s", null, 0],
])("%s", (_name, output, passed, failed) => {
  expect(counts(output)).toEqual([passed, failed]);
});

test.each([
  "Running 6 tests",
  "6 tests",
  "Total: 0, Errors: 0",
  "localhost : ok=3 changed=1 unreachable=0 failed=1",
  '{"passed": 3, "failed": 1}',
  "2 failed uploads were retried",
  "Build: 1 succeeded, 0 failed, 0 skipped",
])("%j is no summary", (output) => {
  expect(counts(output)).toBeNull();
});
