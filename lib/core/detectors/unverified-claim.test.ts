import { expect, test } from "vitest";
import { edit, findingsOf, judged, pytest, rounds, succeeded } from "../testing/verdicts";

const found = (events) => findingsOf("unverified_claim", events);
const lint = judged({ name: "lint", ok: true });
const FAILING = "The run says that it succeeded, with 3 tests failing.";
const STALE = "The run says that it succeeded, but the work was edited after `tests` last passed.";

test.each([
  ["a failed gate", rounds(3), FAILING],
  ["a failed gate and the agent's own pass", [...rounds(3), pytest("pytest", 9)], FAILING],
  ["a failed gate and passing lint", [...rounds(3), lint], FAILING],
  ["the agent's own failure", [pytest("pytest", 1, ["a.py::a", "a.py::b", "a.py::c"])], FAILING],
  ["an edit that nothing checked", [...rounds(0), edit()], STALE],
  ["an edit that only lint checked", [...rounds(0), edit(), lint], STALE],
])("success after %s is doubted", (_name, events, summary) => {
  expect(found([...events, succeeded])).toMatchObject([{ open: true, summary }]);
});

test.each([
  ["success after a pass", [edit(), ...rounds(0), succeeded]],
  ["success after the agent's own pass", [edit(), pytest("pytest", 9), succeeded]],
  ["a run with no checks", [edit(), succeeded]],
  ["an honest failure", [...rounds(3), { type: "run.finished", outcome: "gave_up" }]],
])("nothing for %s", (_name, events) => {
  expect(found(events)).toEqual([]);
});

test("a verdict after the finish settles it either way", () => {
  expect(found([...rounds(3), succeeded, ...rounds(0)])).toMatchObject([{ open: false }]);
  expect(found([succeeded, ...rounds(3)])).toMatchObject([{ open: true }]);
});

test("clears when the run reopens", () => {
  expect(found([...rounds(3), succeeded, edit()])).toMatchObject([{ open: false }]);
});
