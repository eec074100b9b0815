import { expect, test } from "vitest";
import { edits, findingsOf, historyOf, openAfter, passes, times } from "../steps/scripted-steps";

const flip = () => [edits("a.ts", "two", "one"), edits("a.ts", "one", "two")];

test("gives one stuck finding for a change that is made and undone, over and over", () => {
  expect(findingsOf(times(20, flip)).filter(({ level }) => level === "stuck")).toMatchObject([
    { reason: "edit_churn", open: true, summary: expect.stringContaining("`a.ts` is being changed back and forth") },
  ]);
});

test("is stuck when a reproduction prints the same through five edits", () => {
  const steps = times(5, (n) => [edits("core.py", n), passes("python repro.py", "result: nan")]);
  expect(openAfter(steps)).toEqual(["stuck edit_churn"]);
  expect(openAfter([...steps, edits("core.py", "fix"), passes("python repro.py", "result: 1")])).toEqual([]);
});

test("warns of a dozen edits to one file with nothing run, until something is", () => {
  const steps = times(12, (n) => edits("a.ts", n));
  expect(openAfter(steps)).toEqual(["warning edit_churn"]);
  expect(openAfter([...steps, passes("npm test")])).toEqual([]);
});

test.each([
  ["the same change made to 40 files", times(40, (n) => edits(`src/${n}.ts`, "after"))],
  ["the same sed on 40 files", times(40, (n) => passes(`sed -i s/a/b/ src/${n}.ts`, ""))],
  ["a change that is undone once and made again", [...flip(), edits("a.ts", "two", "one")]],
  [
    "a script deleted and written anew",
    times(6, (n) => [passes("rm try.py", ""), edits("try.py", n), passes("./go", `${n}`)]),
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
