import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { edits, findingsOf, historyOf, openAfter, passes, times } from "../testing/steps";

const LONG = Array.from({ length: 60 }, (_, n) => `word${n}`).join(" ");
const flip = () => [edits("a.ts", "two", "one"), edits("a.ts", "one", "two")];

test("gives one stuck finding for a change that is made and undone, over and over", () => {
  expect(findingsOf(times(20, flip)).filter(({ level }) => level === "stuck")).toMatchObject([
    { reason: "edit_churn", open: true, summary: expect.stringContaining("edit_file a.ts") },
  ]);
});

test("is stuck when a reproduction prints the same through five edits", () => {
  const steps = times(5, (n) => [edits("core.py", n), passes("python repro.py", "result: nan")]);
  expect(openAfter(steps)).toEqual(["stuck edit_churn"]);
  expect(openAfter([...steps, edits("core.py", "fix"), passes("python repro.py", "result: 1")])).toEqual([]);
});

const snapshots = (trees: string) => [...trees].map((tree) => ({ type: "snapshot", tree }));
const reasonsAfter = (trees: string) => replay(snapshots(trees)).state.open.map(({ reason }) => reason);

test("is stuck while snapshots only go back to earlier states", () => {
  expect(reasonsAfter("ababab")).toEqual(["edit_churn"]);
  expect(reasonsAfter("abababc")).toEqual([]);
  expect(reasonsAfter("abacadaeafa")).toEqual([]);
  expect(reasonsAfter("aaaaaaaa")).toEqual([]);
});

test("is stuck when a reproduction flips between two wrong answers", () => {
  const steps = times(7, (n) => [edits("core.py", n), passes("python repro.py", `result: ${n % 2}`)]);
  expect(openAfter(steps)).toEqual(["stuck edit_churn"]);
});

test("is stuck on a wrong answer from a script of any name, though it signs off with success", () => {
  const run = (n: number) => passes(`python try${n}.py`, "total: 0\nexpected: 7\nScript completed successfully");
  expect(openAfter(times(5, (n) => [edits("core.py", n), edits(`try${n}.py`, n), run(n)]))).toEqual([
    "stuck edit_churn",
  ]);
});

test.each([
  ["a dozen planned edits to one file", times(12, (n) => edits("a.ts", n))],
  ["edits with a verdict between each", times(20, (n) => [edits("a.ts", n), { type: "verdict", ok: n % 2 === 0 }])],
  [
    "one long change made in a dozen places of a file",
    times(12, (n) => edits("a.ts", `step${n} ${LONG} and more`, `step${n} ${LONG}`)),
  ],
  ["the same change made to 40 files", times(40, (n) => edits(`src/${n}.ts`, "after"))],
  ["the same sed on 40 files", times(40, (n) => passes(`sed -i s/a/b/ src/${n}.ts`, ""))],
  ["a change that is undone once and made again", [...flip(), edits("a.ts", "two", "one")]],
  [
    "a script deleted and written anew",
    times(6, (n) => [passes("rm try.py", ""), edits("try.py", n), passes("./go", `${n}`)]),
  ],
  [
    "one test file that stays green",
    times(12, (n) => [
      edits("a.py", n),
      passes("python -m pytest test_a.py", "collected 2 items\ntest_a.py ..\n2 passed in 0.1s"),
    ]),
  ],
  ["a document written piece by piece", times(30, (n) => edits("guide.md", n))],
  ["many edits to one file, each one checked", times(30, (n) => [edits("a.ts", n), passes("npx tsc", "")])],
  [
    "a test script that stays green",
    times(9, (n) => [edits("a.py", n), passes("python test_a.py", "All checks passed")]),
  ],
  [
    "a build that always says the same",
    times(9, (n) => [edits("a.ts", n), passes("node build.js", "wrote dist/a.js")]),
  ],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});
