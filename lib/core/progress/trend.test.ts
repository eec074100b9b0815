import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { barePass, edit, judged, rejected, rounds, tests } from "../testing/verdicts";

const typeErrors = (count: number) =>
  Array.from({ length: count }, (_, n) => `src/a${n}.ts(1,1): error TS2322: Wrong type.`).join("\n");
const types = (count: number) => ({ name: "types", ok: count === 0, output: typeErrors(count) });
const lint = { name: "lint", ok: true };
const failures = (...names) => ({ type: "verdict", ok: false, failures: names.map((name) => ({ name })) });
const many = (count: number) => failures(...Array.from({ length: count }, (_, n) => `check ${n}`));
const fortyFail = "40 failed, 160 passed in 1.00s";
const metric = (values: number[], more = {}) =>
  values.map((value) => ({ type: "metric", name: "score", value, ...more }));

test.each([
  ["fewer failures", rounds(14, 9, 3), "converging", "14 → 3 tests failing"],
  ["fewer type errors", [41, 20, 6].map((n) => judged(types(n))), "converging", "41 → 6 type errors"],
  ["fewer failing checks", [60, 30, 3].map(many), "converging", "60 → 3 checks failing"],
  ["a small setback", rounds(41, 30, 20, 21), "converging", "41 → 21 tests failing; the best was 20"],
  ["one round without change", rounds(14, 9, 9), "converging", "14 → 9 tests failing"],
  ["the same failures", rounds(12, 9, 3, 3, 3, 3), "flat", "3 tests still failing after 4 rounds"],
  ["as many failures, but others", rounds(["a"], ["b"]), "flat", "1 test failing, in a different way than before"],
  ["more failures", rounds(3, 5, 9), "regressing", "3 → 9 tests failing"],
  ["more failing checks", [3, 5, 9].map(many), "regressing", "3 → 9 checks failing"],
  ["a failure after a pass", rounds(0, 2), "regressing", "2 tests failing after a pass"],
  [
    "two tests taking turns",
    rounds(["a"], ["b"], ["a"], ["b"]),
    "oscillating",
    "1 test failing; fixing one thing breaks another",
  ],
  [
    "two checks taking turns",
    ["a", "b", "a", "b"].map((name) => failures(name)),
    "oscillating",
    "`b` failing; fixing one thing breaks another",
  ],
  [
    "types and tests taking turns",
    [1, 0, 1, 0].map((n) => judged(types(n), tests(1 - n))),
    "oscillating",
    "1 test failing; fixing one thing breaks another",
  ],
  [
    "tests that ran all along getting worse",
    [judged(types(5), tests(3)), judged(types(0), tests(9))],
    "regressing",
    "`tests` got worse: 3 → 9 tests failing; 5 → 0 type errors",
  ],
  [
    "one failing test file alone",
    [...rounds(14), judged(tests(1, 5))],
    "flat",
    "1 test failing, in a different way than before",
  ],
  ["the whole suite after one file", [judged(tests(1, 5)), ...rounds(14)], "unknown", "14 tests failing"],
  ["a test that comes and goes", rounds(0, 1, 0, 1), "oscillating", "1 test failing again after a pass"],
  [
    "a compile error, then 40 tests",
    [rejected("check", typeErrors(1)), rejected("check", fortyFail)],
    "converging",
    "It compiles now, with 40 tests failing",
  ],
  [
    "a failing type check, then 40 tests",
    [judged(types(1)), judged(types(0), tests(40))],
    "converging",
    "It compiles now, with 40 tests failing",
  ],
  [
    "a failing build by name, then 40 tests",
    [rejected("build"), rejected("tests", fortyFail)],
    "converging",
    "It compiles now, with 40 tests failing",
  ],
  [
    "a crash, then 40 tests",
    [rejected("tests", "Segmentation fault"), rejected("tests", fortyFail)],
    "unknown",
    "40 tests failing",
  ],
  [
    "40 tests, then a compile error",
    [rejected("check", fortyFail), rejected("check", typeErrors(1))],
    "regressing",
    "It no longer compiles: 1 type error",
  ],
  ["lint alone after failing tests", [...rounds(14, 9), judged(lint)], "converging", "14 → 9 tests failing"],
  [
    "each check sent as its own verdict",
    [9, 5, 2].flatMap((n) => [judged(types(n)), judged(tests(3)), judged({ ...lint, ok: false })]),
    "converging",
    "9 → 2 type errors; 3 tests failing; `lint` failing",
  ],
  [
    "a runner that stops at its first failure, getting further",
    [judged(tests(["a"], 10)), judged(tests(["b"], 50))],
    "converging",
    "1 test failing, and more pass than before",
  ],
  [
    "rejections of different subjects",
    ["a", "b", "c", "d"].map((subject) => rejected("review", "No", { subject })),
    "unknown",
    "`review` failing in the first round for `d`; 3 other subjects rejected",
  ],
  [
    "types mended while the tests get worse",
    [30, 20, 10, 0].map((n, round) => judged(types(n), tests(round + 1))),
    "regressing",
    "`tests` got worse: 1 → 4 tests failing; 30 → 0 type errors",
  ],
  [
    "lint mended along with the tests",
    [9, 5, 2].map((n) => judged({ name: "lint", failed: 2 * n }, tests(n))),
    "converging",
    "18 → 4 lint errors; 9 → 2 tests failing",
  ],
  ["a slow way back", rounds(10, 6, 2, 40, 40, 39, 37, 36, 34), "converging", "40 → 34 tests failing; the best was 2"],
  [
    "rejected subjects beside a rising metric",
    [...["a", "b"].map((subject) => rejected("review", "No", { subject })), ...metric([1, 4, 6], { target: 9 })],
    "unknown",
    "2 subjects rejected; score 1 → 6, target 9",
  ],
  [
    "a gate on a rising metric",
    [rejected("gate", "Too low"), ...metric([1, 4, 6], { target: 9 })],
    "converging",
    "score 1 → 6, target 9, with `gate` failing",
  ],
  ["a pass", rounds(3, 0), "passing", "200 tests pass"],
  ["a pass that names no check", [...rounds(3), barePass], "passing", "The verdict passes"],
  ["a pass of no tests", [judged(tests(0, 0))], "unknown", "`tests` passed without running any tests"],
  ["a noisy climb", metric([60, 66, 63, 71, 68, 75, 73], { target: 90 }), "converging", "score 60 → 73, target 90"],
  ["a noisy fall, as wanted", metric([9, 7, 8, 5, 6], { better: "lower" }), "converging", "score 9 → 6"],
  ["a metric going the wrong way", metric([9, 7, 8, 5, 4]), "regressing", "score 9 → 4"],
  ["noise alone", metric([5, 6, 4, 6, 5, 4, 6, 5]), "flat", "score stays near 5"],
  ["a climb that levels off", metric([1, 4, 9, 8, 9, 8, 9, 9, 8]), "flat", "score stays near 8"],
  ["a metric at its target", metric([1, 9], { target: 9 }), "passing", "score is 9, target 9"],
  ["passing checks short of a target", [barePass, ...metric([1], { target: 9 })], "unknown", "score is 1, target 9"],
  ["no verdict or metric", [{ type: "heartbeat" }], "unknown", "No checks, so progress is unknown"],
])("%s", (_name, events, trend, summary) => {
  expect(replay(events).run.progress).toMatchObject({ trend, summary });
});

test("the series is the failures of each round", () => {
  expect(replay(rounds(14, 9, 3)).run.progress.series).toEqual([14, 9, 3]);
});

test("a verdict says what it fixed and what it broke", () => {
  const { verdicts } = replay(rounds(["a", "b"], ["b", "c"]));
  expect(verdicts[1].checks[0]).toMatchObject({ fixed: ["a"], broke: ["c"] });
});

test("a name that was cut off is not called fixed", () => {
  const { verdicts } = replay([...rounds(["a", "b"]), judged({ ...tests(["b"]), failed: 2 })]);
  expect(verdicts[1].checks[0].fixed).toEqual([]);
});

test("a check left out of a list of failures shows as passed", () => {
  const { verdicts } = replay([failures("lint", "tests"), failures("tests")]);
  expect(verdicts[1].checks.map(({ name, ok }) => [name, ok])).toEqual([
    ["tests", false],
    ["lint", true],
  ]);
});

test("checks that are sent one by one share a round, until one comes again or the work changes", () => {
  const numbers = (events) => replay(events).verdicts.map(({ round }) => round);
  const go = (n: number) => [judged(types(n)), judged(tests(n)), judged(lint)];
  expect(numbers([4, 3, 2, 1, 0].flatMap(go))).toEqual([1, 2, 3, 4, 5].flatMap((n) => [n, n, n]));
  expect(numbers([judged(lint), edit(), judged(tests(1))])).toEqual([1, 2]);
  expect(numbers([judged(lint), { ...judged(tests(1)), subject: "a" }, barePass])).toEqual([1, 2, 3]);
});
