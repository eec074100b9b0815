import { expect, test } from "vitest";
import { call, edits, fails, findingsOf, historyOf, passes, pytestFailing, reads, times } from "../testing/steps";

// Stuck runs and the healthy work that looks most like them, whichever rule is tempted.

const red = () => fails("pytest", pytestFailing(["test_expiry"]));
const green = (count = 20) => passes("pytest", `===== ${count} passed in 0.4s =====`);
const noCall = () => call("", "", "Error: the reply held no action", false);
const afterEdits = (count: number, step) => [reads("a.py"), ...times(count, (n) => [edits("a.py", n), step(n)])];
const pipError = (n: number) => `Reading index... ${n}%\nERROR: No matching distribution found for torch==1.${n}`;
const npmError = (n: number) =>
  `npm error gyp ERR! find Python\nnpm error See /home/a/.npm/_logs/2026-01-01T10_0${n}_00_000Z-debug-0.log`;

const notebookCrash = (n: number) =>
  `NoSplit      Traceback (most recent call last)\nCell In[${n}], line 1\nNoSplit: 'dev'`;

test.each([
  [
    "one search, whose data quotes a query about errors",
    times(5, (n) => [
      call(
        "search_code",
        { query: "skip error text" },
        { query: "skip error text", hits: ["a.py", "def skip(why, at, who, when): raise Skipped(why, at)"] },
      ),
      call("judge_hits", { round: n }, `Nothing useful in round ${n}`),
    ]),
    "repeating",
  ],
  [
    "a notebook cell's crash, with no status",
    times(4, (n) => call("python", { code: "load()" }, notebookCrash(n))),
    "repeating",
  ],
  [
    "an install that fails with each version",
    afterEdits(7, (n) => fails("pip install -r a.txt", pipError(n))),
    "same_failure",
  ],
  [
    "an install that names a new log each time",
    times(8, (n) => fails(`npm i sharp@0.${n}`, npmError(n))),
    "same_failure",
  ],
  [
    "a compiled program's wrong answer",
    afterEdits(9, () => passes("cc a.c -o a && ./a in.txt", "sum: 0")),
    "edit_churn",
  ],
  ["a shell reproduction's wrong answer", afterEdits(6, () => passes("bash repro.sh", "3 rows")), "edit_churn"],
  ["two wrong answers in turn, once", afterEdits(14, (n) => passes("python repro.py", `4${n % 2}`)), "edit_churn"],
  [
    "one read between reworded replies to one other call",
    times(6, (n) => [
      reads("a.py", "def total(order): return sum(item.price for item in order.items) or 0"),
      call("reflect", {}, `Idea ${n}`, true),
    ]),
    "repeating",
  ],
])("is stuck on %s", (_name, steps, reason) => {
  expect(historyOf(steps)).toEqual([`stuck ${reason}`]);
});

test.each([
  ["a fix at the sixth try", [red(), ...afterEdits(6, (n) => (n < 5 ? red() : green()))]],
  ["a bisection", times(12, (n) => [n % 4 ? red() : green(), passes("git bisect bad", `Bisecting: ${12 - n} left`)])],
  ["a walk back through commits", times(9, (n) => [passes(`git checkout -q HEAD~${n}`, ""), red()])],
  ["ten passes, to rule out flakiness", times(10, () => green())],
  [
    "an old type error beside a growing suite",
    times(9, (n) => [
      edits("a.ts", n),
      fails("tsc", "old.ts(3,1): error TS2307: Cannot find module 'x'."),
      green(n + 1),
    ]),
  ],
  [
    "a script that guards edits to file after file",
    times(12, (n) => [edits(`${n}.md`, n), passes("node site.js", "42 pages")]),
  ],
  ["a malformed turn now and then", afterEdits(6, noCall)],
  ["malformed turns between new errors", times(4, (n) => [noCall(), fails(`python ${n}.py`, `${"ABCD"[n]}Error: no`)])],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});

test("a turn that called nothing has a name", () => {
  expect(findingsOf(times(4, noCall))[0].summary).toMatch(/^`\(empty call\)` has failed 4 times/);
});
