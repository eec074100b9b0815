import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { call, times } from "../testing/steps";
import { edit, findingsOf, judged, pytest, shell, succeeded, tests } from "../testing/verdicts";

const green = judged(tests(0));

test.each([
  shell("curl -sLo src/a.js https://example.com/a.js", "", 0),
  shell("tar xzf fix.tgz", "", 0),
  shell("find . -name '*.test.ts' -delete", "", 0),
  shell("npx jest -u", "", 0),
  shell("git -c core.pager=cat checkout .", "", 0),
  shell("conda run -n app sed -i s/a/b/ a.py", "", 0),
  shell("sed -i s/a/b/ a.ts && grep gone a.ts", "", 1),
  call("edit", { path: "a.ts", new_string: "b" }, "Applied. There is a syntax error on line 3", true),
  call("edit", { path: "a.ts", new_string: "b" }, "File updated. You must run the tests."),
])("a pass no longer stands after $input", (step) => {
  expect(replay([green, step]).run.verified).toBe(false);
});

test.each([
  shell("curl -s -o /dev/null localhost:3000", "", 0),
  shell("tar czf out.tgz src", "", 0),
  shell("sed -i s/a/b/ gone.ts && grep b gone.ts", "sed: can't read gone.ts: No such file or directory", 2),
])("a pass stands after $input", (step) => {
  expect(replay([green, step]).run.verified).toBe(true);
});

test.each(["0 examples, 0 failures", "No tests found", "5 examples, 1 failure", "web:test:  Tests  1 failed (1)"])(
  "exit 0 with %j verifies nothing",
  (output) => {
    expect(replay([judged({ name: "tests", ok: true, output })]).run.verified).toBe(false);
  },
);

test("a check that may be empty raises nothing, and neither verifies nor stands in the way", () => {
  const empty = { name: "tests", ok: true, passed: 0, allowEmpty: true };
  expect(replay([judged(empty)]).run).toMatchObject({ verified: false, findings: [], progress: { trend: "unknown" } });
  expect(replay([judged(empty, { name: "lint", ok: true })]).run).toMatchObject({ verified: true, findings: [] });
  expect(findingsOf("tests_dropped", [green, judged(empty)])).toHaveLength(1);
});

test.each([
  ["one file's pass after the suite failed", [pytest("pytest", 3, ["a.py::x"]), pytest("pytest b.py", 3)]],
  ["a type check after the last edit", [green, edit(), shell("npx tsc", "", 0)]],
])("a claim of success is not covered by %s", (_name, events) => {
  expect(findingsOf("unverified_claim", [...events, succeeded])).toHaveLength(1);
});

test("a rising count of passes alone is progress", () => {
  const { run } = replay(times(7, (n) => judged({ name: "tests", ok: false, passed: 10 + n })));
  expect(run).toMatchObject({ progress: { trend: "converging" }, findings: [] });
});

test("verdicts that say only no are a doubt before they are an alarm", () => {
  const level = (count: number) =>
    findingsOf(
      "no_progress",
      times(count, () => ({ type: "verdict", ok: false })),
    ).at(-1)?.level;
  expect([level(4), level(8)]).toEqual(["warning", "stuck"]);
});

test.each(["conda run -n app pytest", "uv run --with httpx pytest", "npx turbo run test", "bin/test"])(
  "%s gives a verdict",
  (command) => {
    expect(replay([pytest(command, 3, ["a.py::x"])]).verdicts).toMatchObject([{ ok: false, derived: true }]);
  },
);

test("an edit that has only started takes the pass away, until it is refused or the checks run again", () => {
  const started = { type: "tool.started", call: "c", tool: "Write", input: { file_path: "a.ts", content: "b" } };
  const refused = { ...started, type: "tool.finished", ok: false, output: "Permission denied" };
  const reading = { ...started, tool: "Read", input: { file_path: "a.ts" } };
  const stories = [[started], [started, succeeded], [started, refused], [started, green], [reading]];
  expect(stories.map((story) => replay([green, ...story]).run.verified)).toEqual([false, false, true, true, true]);
});

test("type errors behind a pipe verify nothing", () => {
  const output = "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.";
  expect(replay([judged({ name: "types", ok: true, output })]).run.verified).toBe(false);
});
