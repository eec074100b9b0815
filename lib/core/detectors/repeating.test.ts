import { expect, test } from "vitest";
import { call, edits, fails, findingsOf, historyOf, openAfter, passes, reads, spaced, times } from "../testing/steps";

const denied = () => fails("git push", "fatal: Permission denied (publickey)");
const emptyPoll = () => call("job_status", { job: "build" }, "", true);
const refused = () => fails("curl localhost:3000/health", "curl: (7) Connection refused");

test.each([
  ["a failing call, four times", times(4, denied)],
  ["a failing call with reads in between", times(4, (n) => [denied(), reads(`src/${n}.ts`)])],
  ["a failing call, once a turn", times(4, () => [{ type: "message", role: "user", text: "Go on" }, denied()])],
  ["a failing call, once an iteration", times(4, (n) => [{ type: "iteration.started", n }, denied()])],
  ["a slow failing call", spaced(240_000, times(4, denied))],
  [
    "a failure with no exit code",
    times(4, () => call("bash", "make", "make: *** No rule to make target 'all'.  Stop.")),
  ],
  ["a failure that the harness calls a success", times(4, () => call("sh", { cmd: "make" }, "no\nExit Code: 2", true))],
  [
    "a reworded description",
    times(4, (n) => call("Bash", { command: "x", description: `Try ${n}` }, "Error: no", false)),
  ],
  ["one file read again and again", times(5, () => reads("a.ts"))],
  [
    "the same read between new thoughts",
    times(5, (n) => [call("think", { thought: `Idea ${n}` }, "ok"), reads("a.ts")]),
  ],
  [
    "results that differ only in ids and times",
    times(6, (n) =>
      call("send", { to: "ops" }, { state: "queued", messageId: `m-${n}`, at: `2026-01-01T10:00:0${n}Z` }, true),
    ),
  ],
  [
    "errors that differ only in addresses, durations and temporary paths",
    times(4, (n) => fails("./run", `Error: <Job at 0x7f3a9c0${n}> died in /tmp/tmp${n}ab/out after ${n + 1}.5s`)),
  ],
  ["hundreds of fast empty polls", spaced(1000, times(200, emptyPoll))],
  ["hundreds of fast polls that fail while pending", times(200, () => fails("gh pr checks", "build pending"))],
  ["hundreds of polls with a short sleep", times(100, () => [passes("sleep 1", ""), emptyPoll()])],
  ["a server that refuses, probed without a pause", times(4, refused)],
])("is stuck on %s", (_name, steps) => {
  expect(openAfter(steps)).toEqual(["stuck repeating"]);
});

test.each([
  ["two retries", [denied(), denied(), passes("git push")]],
  ["the same call with new output", times(100, (n) => passes("tail -1 train.log", `epoch ${n}, loss 0.${900 - n}`))],
  ["polls minutes apart", spaced(120_000, times(100, emptyPoll))],
  [
    "any successful call minutes apart",
    spaced(
      120_000,
      times(30, () => reads("inbox.txt")),
    ),
  ],
  ["a server that is not up yet, probed minutes apart", spaced(120_000, times(30, refused))],
  ["a long sleep in the command", times(100, () => passes("sleep 60; cat state", "building"))],
  ["a dozen fast polls", times(12, () => passes("gh run view 7", "status: in_progress"))],
  ["paging", times(40, (n) => call("read_file", { path: "a.log", offset: n * 100 }, "the same line", true))],
  ["scrolling", times(40, (n) => call("scroll_down", {}, `page ${n}`, true))],
  ["a check that stays green through edits", times(20, (n) => [edits(`${n}.ts`, n), passes("npm run lint", "clean")])],
  ["what a person asks for each time", times(10, () => [{ type: "message", role: "user", text: "Again" }, reads("a")])],
  ["edits reported by their path alone", times(8, () => call("Edit", { file_path: "a.ts" }, "ok", true))],
  ["calls reported by their name alone", times(80, () => call("Bash", undefined, undefined, false))],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});

test("quotes the command and the error, and blames the harness for a permission", () => {
  expect(findingsOf(times(6, denied)).at(-1)).toMatchObject({
    summary:
      "`git push` has failed 6 times with `fatal: Permission denied (publickey)`, with nothing changed in between.",
    evidence: ["e0", "e1", "e2", "e3", "e4", "e5"],
    raisedBy: "e3",
    layer: "harness",
  });
});

test("clears when the same call gives something new", () => {
  expect(openAfter([...times(6, () => reads("a", "old")), reads("a", "new")])).toEqual([]);
});

test("counts polls beyond what it remembers", () => {
  expect(findingsOf(times(300, emptyPoll)).at(-1)?.summary).toContain("polled 300 times");
});

test.each([
  ["the call succeeds", [passes("git push")]],
  ["the agent moves on", [reads("a.ts"), edits("a.ts", 1), passes("npm run build")]],
])("clears when %s", (_name, recovery) => {
  expect(openAfter([...times(8, denied), ...recovery])).toEqual([]);
});
