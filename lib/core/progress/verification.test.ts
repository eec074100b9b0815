import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { barePass, edit, judged, pytest, rejected, rounds, tests } from "../testing/verdicts";

const lint = judged({ name: "lint", ok: true });
const green = judged(tests(0, 214));
const ownFailure = pytest("pytest", 1, ["a.py::test_a"]);

test.each([
  ["a pass after the last edit", [edit(), green], "214 tests pass, run after the last edit"],
  ["a check that exits 0 in silence", [judged({ name: "types", ok: true, output: "" })], "`types` passes"],
  ["a linter with nothing to count", [judged({ name: "lint", ok: true, passed: 0, failed: 0 })], "`lint` passes"],
  [
    "a pass that names no check",
    [...rounds(3), rejected("review", "No", { subject: "a" }), barePass],
    "The verdict passes",
  ],
  ["named checks after a bare failure", [{ type: "verdict", ok: false }, green], "214 tests pass"],
  ["named checks after a stale bare pass", [barePass, edit(), green], "214 tests pass, run after the last edit"],
  ["a pass after the agent's own failure", [ownFailure, green], "214 tests pass"],
  ["the agent's own failure, passing again", [green, ownFailure, pytest("pytest", 2)], "214 tests pass"],
])("verified by %s", (_name, events, verification) => {
  expect(replay(events).run).toMatchObject({ verified: true, verification });
});

test.each([
  ["nothing", [edit()], "No checks were reported"],
  ["a pass before the last edit", [green, edit()], "`tests` passed, but before the last edit"],
  ["lint alone after an edit", [green, edit(), lint], "`tests` passed, but before the last edit"],
  ["lint alone after failing tests", [...rounds(3), lint], "3 tests failing"],
  ["ok with a failing check", [{ ...judged(tests(1)), ok: true }], "1 test failing"],
  ["ok with a listed failure", [{ ...rejected("tests"), ok: true }], "`tests` failing"],
  ["a check that is ok with failures", [judged({ ...tests(2), ok: true })], "2 tests failing"],
  ["an exit code lost in a pipe", [judged({ name: "t", ok: true, output: "2 failed in 0.1s" })], "2 tests failing"],
  ["a check that comes twice", [{ ...judged(tests(1), tests(0)), ok: true }], "1 test failing"],
  ["not ok with no failures", [green, { type: "verdict", ok: false, failures: [] }], "Checks failing"],
  ["not ok with passing checks", [{ ...green, ok: false, judge: "gate" }], "`gate` failing"],
  [
    "a pass of another subject",
    [rejected("review", "No", { subject: "a" }), { ...barePass, subject: "b" }],
    "`review` failing for `a`",
  ],
  [
    "a check that another judge left out",
    [rejected("review", "No", { judge: "model" }), rejected("tests", "", { judge: "ci" }), green],
    "`review` failing",
  ],
  ["the agent's own pass", [pytest("pytest", 9)], "Only the agent ran checks, so nothing confirms them"],
  [
    "a pass that the agent's own run contradicts",
    [green, ownFailure],
    "The checks passed, but the agent's own `pytest` failed",
  ],
  [
    "lint after the agent's own tests failed",
    [ownFailure, lint],
    "The checks passed, but the agent's own `pytest` failed",
  ],
])("not verified by %s", (_name, events, verification) => {
  expect(replay(events).run).toMatchObject({ verified: false, verification });
});

test("a verdict with a failing check is recorded as failed", () => {
  expect(replay([{ ...judged(tests(1)), ok: true }]).verdicts[0].ok).toBe(false);
});

test("says when the judge was the maker", () => {
  const { run, verdicts } = replay([
    { type: "run.started", model: "model-a" },
    { ...green, judge: "model-b" },
    { ...green, judge: "Model-A" },
  ]);
  expect(verdicts.map((verdict) => verdict.byMaker)).toEqual([false, true]);
  expect(run.verification).toBe("214 tests pass, judged by the maker");
});

test.each([
  ["no checks", [edit()], "loopwatch verify"],
  ["only the agent's checks", [pytest("pytest", 1)], "Only the agent runs checks"],
  ["a pass with no detail", [barePass], "names no checks"],
  ["a failure with no count", [rejected("review", "No")], "`review` does not say how much fails"],
])("%s is a blind spot, not a finding", (_name, events, words) => {
  const { run } = replay(events);
  expect(run.blindSpots.join("\n")).toContain(words);
  expect(run.findings).toEqual([]);
});

test("tests that give no count say so", () => {
  const silent = { name: "tests", ok: true };
  expect(replay([judged(silent)]).run.verification).toBe("`tests` passes, with no count of tests");
  expect(replay([judged(silent, { name: "lint", ok: true })]).run.verification).toContain(
    "no count of tests from `tests`",
  );
  expect(replay([judged({ name: "lint", ok: true })]).run.verification).toBe("`lint` passes");
});

test("nothing is claimed of a judge when the maker is unknown", () => {
  const { run, verdicts } = replay([{ ...judged({ name: "review", ok: true }), judge: "gpt" }]);
  expect([run.verification, verdicts[0].byMaker]).toEqual(["`review` passes", false]);
});
