import { describe, expect, test } from "vitest";
import type { Replayed } from "../fold/replay";
import { call, edits, fails, findingsOf, openAfter, passes, pytestFailing, reads, times } from "../testing/steps";

const WORDS = "alpha beta gamma delta omega sigma kappa theta lambda zeta iota rho".split(" ");
const word = (n: number) => WORDS[n % WORDS.length];
const crash = (error = "KeyError: 'user'", where = "go") =>
  `Traceback (most recent call last):\n  File "a.py", line 3, in ${where}\n${error}`;
const stuckOn = (steps: Replayed[]) =>
  findingsOf(steps).flatMap(({ level, reason }) => (level === "stuck" ? reason : []));
const attempts = (run: (n: number) => Replayed, count = 7) =>
  times(count, (n) => [reads(`${n}.py`), edits("a.py", n), run(n)]);

type Harness = (command: string, output: string, code: number, n: number) => Replayed;

describe.each<[string, Harness]>([
  [
    "labelled fields",
    (command, output, code, n) =>
      call(
        "shell",
        { command },
        `Command: ${command}\nOutput: ${output}\nError: (none)\nExit Code: ${code}\nProcess Group PGID: ${n}`,
        true,
      ),
  ],
  [
    "a header",
    (cmd, output, code, n) =>
      call(
        "exec",
        { cmd },
        `Chunk ID: a${n}\nProcess exited with code ${code}\nOriginal token count: ${n}\nOutput:\n${output}`,
        true,
      ),
  ],
  [
    "tags",
    (command, output, code) =>
      call("bash", command, `<returncode>${code}</returncode>\n<output>\n${output}\n</output>`),
  ],
  [
    "a closing note",
    (command, output, _, n) =>
      call(
        "execute_command",
        `<command>${command}</command>`,
        `${output}\n<environment_details>\n${n} tokens\n</environment_details>`,
      ),
  ],
  [
    "keystrokes",
    (command, output) =>
      call("keys", { commands: [{ keystrokes: `${command}\n` }] }, `me@box:/app$ ${command}\n${output}\nme@box:/app$`),
  ],
  ["one tool for all", (command, output) => call("call", { name: "bash", arguments: { command } }, output)],
  ["a budget", (command, output, _, n) => call("bash", command, `${output}\nYou have ${50 - n} steps left.`)],
])("with %s", (_name, run) => {
  test("sees one failure survive its edits", () => {
    const steps = times(6, (n) => [run(`sed -i s/a/${n}/ a.py`, "", 0, n), run("python a.py", crash(), 1, n)]);
    expect(stuckOn(steps)).toEqual(["same_failure"]);
  });

  test("sees a repeated call", () => {
    expect(stuckOn(times(6, (n) => run("ls src", "a.py\nb.py", 0, n)))).toEqual(["repeating"]);
  });

  test("quotes the tool's error, and tells different ones apart", () => {
    const error = "docker: Cannot connect to the daemon";
    expect(findingsOf(times(6, (n) => run(`docker run ${word(n)}`, error, 1, n))).at(-1)?.quote).toBe(error);
    expect(stuckOn(times(9, (n) => run(`./${word(n)}`, `${word(n)} is stale`, 1, n)))).toEqual([]);
  });
});

test.each([
  "# pkg\n./main.go:12:5: undefined: foo",
  "a.rb:3:in 'go': undefined method 'x' for nil (NoMethodError)",
  "5 examples, 1 failure",
  "PHP Fatal error:  Uncaught TypeError: x in /a.php:3",
  "Program.cs(3,5): error CS0103: The name 'x' does not exist\nBuild FAILED.",
  "collect2: error: ld returned 1 exit status",
  "** (ArgumentError) argument error",
  "! Undefined control sequence.\nl.5 \\foo",
  "Error in f(x) : object 'y' not found\nExecution halted",
  "ERROR 1064 (42000): You have an error in your SQL syntax",
  "Test 1: PASS\nTest 2: FAIL (expected 3, got 4)",
  "Aborted (core dumped)",
])("reads %j as a failure, with no status or a wrong one", (output) => {
  for (const ok of [undefined, true]) {
    expect(stuckOn(attempts(() => call("bash", "bin/test | tail", output, ok)))).toEqual(["same_failure"]);
  }
});

const flipping = attempts((n) => fails("pytest", pytestFailing(n % 2 ? ["a"] : ["b"])), 8);

test.each([
  [
    "programs that crash alike between probes",
    times(7, (n) => [
      call("python", { code: `x = ${n}\nprint(x)` }, `x is ${n}`),
      call("python", { code: `x = ${n}\ngo(x)` }, crash()),
    ]),
    "same_error",
  ],
  [
    "a scratch script rewritten in vain",
    times(7, (n) => [passes(`echo 'x = ${n}' > /tmp/a.py`, ""), fails("python /tmp/a.py", crash())]),
    "same_failure",
  ],
  ["two failures taking turns", flipping, "same_failure"],
  [
    "one test that fails in ever new words",
    attempts((n) => fails("pytest", `E  ${word(n)}Error: no\n${pytestFailing(["a"])}`), 9),
    "same_failure",
  ],
  ["a program that prints the same after each edit", attempts(() => passes("python main.py", "None"), 9), "edit_churn"],
  ["actions with no effect", times(9, (n) => call("act", `go to ${word(n)}`, "Nothing happens.")), "repeating"],
  ["talk in place of work", times(9, (n) => call("message", word(n), "Please continue with the task.")), "repeating"],
  ["wrong answers", times(5, (n) => call("submit", { answer: word(n) }, "Incorrect.")), "same_error"],
  [
    "patches refused in words alone",
    times(4, (n) => call("apply_patch", `*** Begin Patch\n+${n}`, "patch verification failed: no such lines", true)),
    "same_error",
  ],
])("is stuck on %s", (_name, steps, reason) => {
  expect(stuckOn(steps)).toEqual([reason]);
});

test.each([
  ["a pass", passes("pytest", "20 passed in 0.3s")],
  ["a pass of the whole suite", passes("make test", "20 passed in 0.3s")],
  ["a failure not seen before", fails("pytest", pytestFailing(["c"]))],
])("failures that took turns clear with %s", (_name, step) => {
  expect(openAfter([...flipping, edits("a.py", "new"), step])).toEqual([]);
});

test.each([
  ["scrolling", times(12, () => call("scroll_down", {}, "Scrolled down one page"))],
  ["start-up noise before each success", times(7, (n) => passes(`python ${n}.py`, `ImportError: no plugin\n${n}`))],
  ["an empty inbox", times(12, () => call("check_inbox", {}, "[]"))],
  ["a job that is not done", times(12, () => fails("./deployed.sh", "not yet"))],
  ["a queue that drains", times(12, (n) => call("drain", {}, `${20 - n} messages remaining`))],
  [
    "a batch with a long acknowledgement",
    times(40, (n) =>
      call("label", { n }, "The label has been added to the issue, and everyone who watches it has been told."),
    ),
  ],
  ["a look at which programs there are", times(7, (n) => fails(`${word(n)} --version`, `sh: ${word(n)}: not found`))],
  ["several files tried at once", times(6, (n) => call("read", { path: word(n) }, "File does not exist.", false))],
  [
    "a survey of packages",
    times(8, (n) => fails(`tsc -p p${n}`, `p${n}/a.ts(1,1): error TS2304: Cannot find name 'x'.`)),
  ],
  ["a change across three files", times(3, (n) => [edits(`${n}.py`, n), fails("pytest", pytestFailing(["a"]))])],
  ["fewer of one complaint", attempts((n) => fails("./lint", "a.md:3: line too long\n".repeat(9 - n)))],
  ["a crash that moves to other functions", attempts((n) => fails("python a.py", crash("TypeError: no", word(n))))],
  ["a build script that keeps working", attempts(() => passes("python site.py", "Wrote index.html"), 12)],
])("is not stuck on %s", (_name, steps) => {
  expect(stuckOn(steps)).toEqual([]);
});
