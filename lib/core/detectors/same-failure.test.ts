import { expect, test } from "vitest";
import {
  call,
  edits,
  fails,
  findingsOf,
  historyOf,
  openAfter,
  passes,
  pytestFailing,
  reads,
  spaced,
  times,
} from "../testing/steps";

const red = (n = 0) => fails("pytest", pytestFailing(["test_expired"], n + 0.5));
const green = (command = "pytest") => passes(command, "==== 20 passed in 0.3s ====");
const attempt = (n: number) => [reads(`src/${n}.py`), edits("src/login.py", n), red(n)];
const guess = (n: number) => [edits("src/login.py", n), red(n)];
const crash = (n: number) =>
  `debug ${n}\nTraceback (most recent call last):\n  File "a.py", line ${10 + n}, in go\nKeyError: 'user'`;

test("says nothing at five attempts, and is stuck at six", () => {
  expect(historyOf([red(), ...times(5, attempt)])).toEqual([]);
  expect(historyOf([red(), ...times(30, attempt)])).toEqual(["stuck same_failure"]);
});

test("gives one more attempt to an agent that studies the failure", () => {
  const studied = (n: number) => [...times(3, (m) => reads(`${n}/${m}.py`)), ...attempt(n)];
  expect(openAfter([red(), ...times(6, studied)])).toEqual([]);
  expect(openAfter([red(), ...times(7, studied)])).toEqual(["stuck same_failure"]);
});

test("takes a snapshot's word for whether the work changed", () => {
  const unseenEdits = times(6, (n) => [{ type: "snapshot", tree: `t${n}` }, red()]);
  expect(openAfter([{ type: "snapshot", tree: "base" }, ...unseenEdits])).toEqual(["stuck same_failure"]);
});

test("names the test, the edits and the time", () => {
  expect(findingsOf(spaced(120_000, [red(), ...times(6, attempt)])).at(-1)).toMatchObject({
    summary: "The test `tests/test_login.py::test_expired` has failed the same way after 6 changes, for 36 min.",
    evidence: ["e0", "e3", "e6", "e9", "e12", "e15", "e18"],
    layer: "loop",
  });
});

test.each([
  ["three guesses with nothing read in between", times(3, guess)],
  ["attempts far apart", times(7, (n) => [...times(40, (m) => reads(`${n}/${m}.py`)), ...attempt(n)])],
  ["attempts in separate turns", times(6, (n) => [{ type: "message", role: "user", text: "Fix it" }, ...attempt(n)])],
  [
    "a crash that moves down the file, with no exit code",
    times(5, (n) => [edits("a.py", n), call("bash", "python a.py", crash(n))]),
  ],
  ["edits made through the shell", times(5, (n) => fails(`sed -i 's/a/${n}/' a.py && python a.py`, crash(n)))],
  [
    "a red check behind a pipe",
    times(5, (n) => [edits("a.py", n), passes("pytest | tail", pytestFailing(["test_a"]))]),
  ],
  [
    "a reproduction that is rewritten under new names",
    times(6, (n) => [edits("a.py", n), edits(`repro${n}.py`, n), fails(`python repro${n}.py`, crash(n))]),
  ],
  ["installs that change nothing", times(6, (n) => [passes(`pip install lib${n}`), fails("python a.py", crash(0))])],
  [
    "a grading tool of the user's own",
    times(5, (n) => [edits("a.lean", n), call("grade", {}, "Unsolved goals", false)]),
  ],
  ["a failure that keeps coming back", times(6, (n) => [...guess(n), edits("src/login.py", `safe ${n}`), green()])],
])("is stuck on %s", (_name, steps) => {
  expect(openAfter(steps)).toEqual(["stuck same_failure"]);
});

test.each([
  [
    "a new test that takes three edits to pass",
    [edits("tests/test_login.py", 1), red(), ...times(2, guess), edits("src/login.py", 9), green()],
  ],
  [
    "fewer failures each time",
    times(9, (n) => [edits("a.py", n), fails("pytest", pytestFailing([..."abcdefghi"].slice(n)))]),
  ],
  [
    "a falling count from an unknown tool",
    times(9, (n) => [edits("a", n), fails("./audit", `Audit failed\n${9 - n} left`)]),
  ],
  [
    "a rising score from an unknown tool",
    times(9, (n) => [edits("a", n), fails("./rate", `score: 0.${n}\nError: too low`)]),
  ],
  ["a new failure each time", times(9, (n) => [edits("a.py", n), fails("pytest", pytestFailing([`test_${n}`]))])],
  [
    "one mistake mended in file after file",
    times(9, (n) => [
      edits(`m${n}.py`, "import os"),
      fails(
        "python a.py",
        `Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n  File "m${n + 1}.py", line 2, in <module>\nNameError: name 'os' is not defined`,
      ),
    ]),
  ],
  ["many edits before one more try", [red(), ...times(9, (n) => edits(`${n}.py`, n)), red()]],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});

test("only warns when there is no output to compare", () => {
  expect(openAfter(times(9, (n) => [edits("a.py", n), fails("make check", "")]))).toEqual(["warning same_failure"]);
});

const twoRed = times(5, (n) => [edits("a.py", n), fails("pytest tests/test_login.py", pytestFailing(["a", "b"]))]);

test.each([
  ["the check passes", [green("pytest -q tests/test_login.py")]],
  ["the whole suite passes", [green("make test")]],
  ["fewer tests fail", [fails("pytest tests/test_login.py", pytestFailing(["a"]))]],
  ["a reported verdict passes", [{ type: "verdict", ok: true }]],
])("clears when %s", (_name, recovery) => {
  expect(openAfter(twoRed)).toEqual(["stuck same_failure"]);
  expect(openAfter([...twoRed, edits("a.py", "fix"), ...recovery])).toEqual([]);
});

test("holds while another test file passes", () => {
  expect(openAfter([...twoRed, green("pytest tests/test_other.py")])).toEqual(["stuck same_failure"]);
});
