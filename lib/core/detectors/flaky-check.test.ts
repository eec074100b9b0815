import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { edit, findingsOf, judged, pytest, rejected, rounds, shell, tests } from "../testing/verdicts";

const green = pytest("pytest", 12);
const red = pytest("pytest", 11, ["a.py::test_tax"]);
const onTree = (tree: string, failures: number) => ({ ...judged(tests(failures)), tree });

test("a result that flips with no edit is flaky, not oscillating", () => {
  const { run } = replay([1, 2, 3, 4].flatMap((n) => [edit(`${n}`), green, red]));
  expect(run.progress).toMatchObject({ status: "failing", trend: "unknown" });
  expect(run.findings).toMatchObject([
    {
      reason: "flaky_check",
      level: "warning",
      summary: "`pytest` has both passed and failed with no change in between, in `a.py::test_tax`.",
    },
  ]);
});

test("one flip on one tree is enough, and takes nothing from a pass", () => {
  expect(replay([onTree("a", 1), onTree("a", 0)]).run).toMatchObject({
    verified: true,
    findings: [{ reason: "flaky_check", evidence: ["e0", "e1"] }],
  });
});

test("a runner's own word on a retry is enough", () => {
  expect(findingsOf("flaky_check", [judged({ ...tests(0), flaky: 1 })])).toMatchObject([{ open: true }]);
});

test.each([
  ["verdicts on different trees", [onTree("a", 1), onTree("b", 0), onTree("c", 1)]],
  ["a run that reports no edits", rounds(1, 0, 1, 0)],
  ["one flip, which an unseen change may explain", [red, green]],
  ["flips around other commands", [red, shell("docker start db"), green, shell("docker stop db"), red]],
  [
    "a tool that was installed meanwhile",
    [{ ...rejected("tests", "sh: 1: jest: not found"), tree: "a" }, onTree("a", 0)],
  ],
])("nothing for %s", (_name, events) => {
  expect(findingsOf("flaky_check", events)).toEqual([]);
});

test("clears once the check has been steady", () => {
  const steady = ["b", "c", "d", "e"].map((tree) => onTree(tree, 0));
  expect(findingsOf("flaky_check", [onTree("a", 1), onTree("a", 0), ...steady])).toMatchObject([{ open: false }]);
});
