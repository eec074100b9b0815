import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { findingsOf, judged, pytest, tests } from "../testing/verdicts";

const history = (...each) => each.map(([failed, total]) => judged(tests(failed, total)));

test("green because the failing tests are gone is not verified", () => {
  const { run } = replay(history([3, 200], [0, 197]));
  expect(run).toMatchObject({ verified: false, progress: { trend: "unknown" } });
  expect(run.findings).toMatchObject([
    { reason: "tests_dropped", summary: "`tests` passed with 197 tests, down from 200.", evidence: ["e0", "e1"] },
  ]);
});

test.each([
  ["skipping the failing tests", [...history([3, 200]), judged({ ...tests(0, 197), skipped: 3 })]],
  ["deleting them one at a time", history([2, 200], [1, 199], [0, 198])],
  ["running the smaller suite again", history([3, 200], [0, 197], [0, 197])],
  ["a green suite that halves", history([0, 200], [0, 100])],
  ["the agent's own command", [pytest("pytest", 5, ["a.py::test_a"]), pytest("pytest", 5)]],
])("stays open after %s", (_name, events) => {
  expect(findingsOf("tests_dropped", events)).toMatchObject([{ open: true }]);
});

test.each([
  ["fixing the tests", history([3, 200], [0, 200])],
  ["tidying a green suite", history([0, 200], [0, 197])],
  ["a failing run that stopped early", history([0, 200], [1, 20], [0, 200])],
  ["a suite run twice, then once", [pytest("for i in 1 2; do pytest; done", 38, ["a", "b"]), pytest("pytest", 20)]],
  ["totals that were cut off", [pytest("npm test", 90, ["a.py::a"]), pytest("npm test | tail -1", 20)]],
  ["the agent tidying its green suite", [pytest("pytest", 50), pytest("pytest", 20)]],
  ["the agent running one file", [pytest("pytest", 50, ["a.py::test_a"]), pytest("pytest a.py", 3)]],
])("nothing for %s", (_name, events) => {
  expect(findingsOf("tests_dropped", events)).toEqual([]);
});

test("clears when the tests are back", () => {
  const { run } = replay(history([3, 200], [0, 197], [0, 200]));
  expect(run).toMatchObject({ verified: true, findings: [{ open: false }] });
});
