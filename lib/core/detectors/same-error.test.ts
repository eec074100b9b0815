import { expect, test } from "vitest";
import { call, fails, findingsOf, historyOf, openAfter, passes, pytestFailing, reads, times } from "../testing/steps";

const DAEMON = "Cannot connect to the Docker daemon at unix:///var/run/docker.sock";
const docker = (n: number) => fails(`docker run image-${n}`, DAEMON);
const missedEdit = (n: number) =>
  call("edit", { path: "a.py", old_str: `x${n}`, new_str: "y" }, `No replacement was made: \`x${n}\` is not in a.py`);

test("flags 40 different commands with one error by the fifth, once, quoting it", () => {
  const stuck = findingsOf(times(40, docker)).filter(({ level }) => level === "stuck");
  expect(stuck).toMatchObject([{ reason: "same_error", raisedBy: "e4", open: true, quote: DAEMON, layer: "harness" }]);
  expect(stuck[0]?.summary).toContain(DAEMON);
});

test.each([
  [
    "an error that repeats its argument",
    times(5, (n) => fails(`touch f${n}`, `touch: cannot touch 'f${n}': Read-only file system`)),
  ],
  ["an error under different programs", [..."abcde"].map((name) => fails(name, `bash: ${name}: Permission denied`))],
  ["different tools", [..."abcde"].map((name) => call(name, {}, { error: "The token has expired" }))],
  ["an error with a changing request id", times(5, (n) => call("api", { n }, `Error: 503 (request id: r${n}x)`))],
  [
    "an install that fails after each tweak",
    times(7, (n) => [
      passes(`pip install tool${n}`, `Installed tool${n}`),
      fails(`pip install lib==0.${n}`, "ERROR: Failed building wheel for lib"),
    ]),
  ],
  ["four refused edits in a row", times(4, missedEdit)],
  ["refused edits with reads in between", times(5, (n) => [missedEdit(n), reads("a.py", `part ${n}`)])],
])("is stuck on %s", (_name, steps) => {
  expect(openAfter(steps)).toEqual(["stuck same_error"]);
});

test.each([
  ["three commands with one error", times(3, docker)],
  [
    "different errors",
    ["no disk", "bad flag", "old lock", "wrong user", "big file"].map((why) => fails(why, `Error: ${why}`)),
  ],
  ["different test files that fail alike", times(8, (n) => fails(`pytest t${n}.py`, pytestFailing([`test_${n}`])))],
  [
    "source files that mention errors",
    times(8, (n) => call("bash", `cat ${n}.py`, 'try:\n  go()\nexcept:\n  raise Error("no")\nError: x')),
  ],
  ["a search for errors", times(8, (n) => call("bash", `grep Error ${n}.log`, "Error: connection refused"))],
  ["commands that exit 1 in silence", times(8, (n) => fails(`test -f ${n}`, ""))],
  [
    "dead links among searches that get somewhere",
    times(8, (n) => [
      call("search", { query: `q${n}` }, `hits ${n}`),
      call("fetch", { url: `u${n}` }, "Error: 404", false),
    ]),
  ],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});

test.each([
  ["one of the commands succeeds", passes("docker run image-5")],
  ["a new command succeeds", passes("docker ps")],
])("clears when %s", (_name, recovery) => {
  expect(openAfter([...times(6, docker), recovery])).toEqual([]);
});
