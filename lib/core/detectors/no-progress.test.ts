import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { barePass, edit, findingsOf, judged, pytest, rejected, rounds, tests } from "../testing/verdicts";

const found = (events) => findingsOf("no_progress", events);
const times = (count: number, make) => Array.from({ length: count }, (_, n) => make(n)).flat();
const ownRun = pytest("pytest", 5, ["a.py::test_a"]);
const score = (value: number) => ({ type: "metric", name: "score", value, target: 90 });
const typeErrors = (count: number) =>
  times(count, (n) => `src/a${count - n}.ts(1,1): error TS2322: Wrong type.`).join("\n");

test("the same failures for 4 verdicts make the run stuck", () => {
  const events = rounds(9, 3, 3, 3, 3);
  expect(replay(events).run.state).toBe("stuck");
  expect(found(events)).toMatchObject([
    {
      level: "stuck",
      summary: "The same 3 tests in `tests` have failed for 4 rounds in a row.",
      quote: "test 0\ntest 1\ntest 2",
      evidence: ["e1", "e2", "e3", "e4"],
      raisedBy: "e4",
    },
  ]);
});

test.each([
  ["output that only drifts", times(4, (n) => rejected("deploy", `Refused after ${n + 1}.2s at 10:0${n}:00`))],
  ["the same names in another order", rounds(["a", "b"], ["b", "a"], ["a", "b"], ["b", "a"])],
  ["the same count with no names", times(4, () => judged({ name: "tests", failed: 3 }))],
  ["a long oscillation", rounds(["a"], ["b"], ["a"], ["b"], ["a"], ["b"])],
  [
    "crashing and failing by turns",
    times(4, () => [rejected("tests", "Segfault"), rejected("tests", "3 failed in 1.0s")]),
  ],
  ["a long regression", rounds(3, 4, 5, 6, 7, 8)],
  ["a stall with lint passing between", times(4, () => [...rounds(3), judged({ name: "lint", ok: true })])],
  [
    "one subject among others",
    times(4, (n) => ["same", `new ${n}`].map((subject) => rejected("review", "No", { subject }))),
  ],
  [
    "compiling and not compiling by turns",
    times(4, () => [rejected("check", typeErrors(1)), rejected("check", "40 failed in 1.0s")]),
  ],
])("stuck on %s", (_name, events) => {
  expect(found(events)).toMatchObject([{ level: "stuck", open: true }]);
});

test.each([
  ["three equal rounds", rounds(3, 3, 3)],
  ["slow gains", rounds(9, 9, 8, 8, 8, 7, 7, 7, 6)],
  ["working off a batch of new tests", [...rounds(1), ...[10, 9, 8, 7, 6, 5, 4].map((n) => judged(tests(n, 210)))]],
  ["red, green, red, green", times(8, (n) => [judged(tests([`new ${n}`], n + 1)), judged(tests(0, n + 1))])],
  ["rejections of different subjects", times(20, (n) => rejected("review", "No", { subject: `${n}` }))],
  ["one check waiting while another improves", times(8, (n) => judged(tests(3), { name: "lint", failed: 9 - n }))],
  ["four checks that each failed once", times(4, (n) => judged({ name: `check ${n}`, ok: false }))],
  ["a failing gate on a rising score", times(8, (n) => [score(50 + n), rejected("gate", "Too low")])],
  ["an agent looking at a red suite again", times(6, () => ownRun)],
])("nothing for %s", (_name, events) => {
  expect(found(events)).toEqual([]);
});

test.each([
  ["the agent's own runs", times(4, (n) => [edit(`${n}`), { ...ownRun, output: `E   got ${n}\n${ownRun.output}` }])],
  ["a new remark from a reviewer each round", times(6, (n) => rejected("review", `Rename thing ${n}`))],
  ["a tail that may hide progress", times(4, (n) => rejected("types", typeErrors(300 - n).slice(-4000)))],
  ["a score that has levelled off", [50, 70, 69, 70, 68, 70, 69, 68, 70, 69].map(score)],
])("only a warning for %s", (_name, events) => {
  expect(found(events)).toMatchObject([{ level: "warning", open: true }]);
});

test("is one finding however long it lasts, and clears with a gain or a pass", () => {
  const stall = times(30, () => rounds(3));
  expect(found([...stall, ...rounds(2)])).toMatchObject([{ open: false, clearedBy: "e30" }]);
  expect(found([...stall, barePass])).toMatchObject([{ open: false }]);
});

test("points at the harness when the check cannot run", () => {
  expect(found(times(4, () => rejected("tests", "sh: 1: vitest: not found")))).toMatchObject([{ layer: "harness" }]);
});

test("a check that stays red for over half an hour is a warning, however few the attempts", () => {
  const attempts = (gapMinutes: number, failing = (_n: number) => ["a.py::x"]) =>
    times(4, (n) => {
      const at = Date.UTC(2026, 0, 1) + n * gapMinutes * 60_000;
      return [...(n % 2 === 1 ? [{ ...edit(`${n}`), at }] : []), { ...pytest("pytest", 9, failing(n)), at }];
    });
  expect(found(attempts(12))).toMatchObject([{ level: "warning", summary: expect.stringContaining("failing for 36") }]);
  expect(found(attempts(1))).toEqual([]);
  expect(found(attempts(12, (n) => Array.from({ length: 9 - n }, (_, k) => `a.py::t${k}`)))).toEqual([]);
});
