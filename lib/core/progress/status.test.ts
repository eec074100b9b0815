import { expect, test } from "vitest";
import { replay } from "../fold/replay";
import { edit, judged, pytest, rounds, shell, tests } from "../testing/verdicts";
import { notesForParent } from "./agent/descendants";

const statusOf = (events) => replay(events).run.progress.status;

const TYPE_ERROR = "src/cart.ts(3,5): error TS2322: Type 'string' is not assignable to type 'number'.";
const GO_OK = "ok  \texample.test/shop/cart\t0.2s";
const GO_RED = "--- FAIL: TestTax (0.01s)\nFAIL\nFAIL\texample.test/shop/cart\t0.2s\nFAIL";
const badTypes = [shell("npm run typecheck", TYPE_ERROR, 2), edit()];
const badSuite = [pytest("pytest", 50, ["tests/a.py::test_tax"]), edit()];
const refusedByHook = [
  pytest("pytest", 9),
  shell("git commit -m x", `${TYPE_ERROR}\nhusky - pre-commit script failed`, 1),
];
const commits = (options = "") => shell(`git commit ${options} -m x`, "[main 1a2b3c4] x", 0);
const badLintThenTests = shell(
  "bun run lint | tail -1; bun run test | tail -3",
  'error: script "lint" exited with code 1\n 9 pass\n 0 fail\nRan 9 tests across 2 files.',
  0,
);
const ci = (state: string) => shell("gh pr checks 7", `lint\tpass\t1m\thttps://ci/1\nE2E\t${state}\t3m\thttps://ci/2`);

test.each([
  ["mise run test", `[test] $ go test ./...\n${GO_OK}`, 0, "passing"],
  ["mise run test", GO_RED, 1, "failing"],
  ["unheard-of lint", "all tidy", 0, "passing"],
  ["unheard-of lint", "untidy", 1, "failing"],
  ["docker compose exec app pytest", "", 1, "failing"],
  ["./gradlew :app:testDebugUnitTest", "", 0, "passing"],
  ["pnpm --filter web build 2>&1 | tail -2", "dist/a.js 3 kB\n✓ built in 2s", 0, "passing"],
  ["pnpm build 2>&1 | tail -2", "…\n ELIFECYCLE  Command failed with exit code 1.", 0, "failing"],
  ["npm run lint | head -2", "a.ts\n  1:1  warning  Unused", 0, "unknown"],
  ["npm test | tail -2", "✓ adds\n✓ subtracts", 0, "unknown"],
  ["npm test | grep -c passed", "12", 0, "unknown"],
  ["npm test || true", "", 0, "unknown"],
  ['npm test > out.txt 2>&1; echo "exit: $?"', "exit: 0", 0, "passing"],
  ['npm test > out.txt 2>&1; echo "exit: $?"', "exit: 1", 0, "failing"],
  ["npm run build && node dist/cli.js", "Usage: cli FILE", 1, "unknown"],
  ["npm test", "Command running in background with ID: b1", 0, "unknown"],
  ["npm test", "Command timed out after 2m", 143, "unknown"],
  ["cd api && npm test", "bash: cd: api: No such file or directory", 1, "unknown"],
  ["npm test &", "", 0, "none"],
  ["npm install -D eslint vitest", "added 2 packages", 0, "none"],
  ["mkdir build && cd test && ls", "", 0, "none"],
  ["node -e 'console.log(text)'", GO_RED, 0, "none"],
  ["cat old.log", GO_RED, 0, "none"],
  ["gh run watch 9", "* main CI · 9\nX main CI · 9\nX test in 2m3s (ID 4)", 0, "failing"],
  ["gh run watch 9", "* main CI · 9\n✓ main CI · 9", 0, "passing"],
])("`%s` that prints %j and exits %i is %s", (command, output, exitCode, status) => {
  expect(statusOf([shell(command, output, exitCode)])).toBe(status);
});

test.each([
  [
    "a silent pass behind tail",
    [...badTypes, shell("npm run typecheck 2>&1 | tail -5", "$ tsc --noEmit", 0)],
    "passing",
  ],
  [
    "a harness's note of no output",
    [...badTypes, shell("npx tsc | head", "(Bash completed with no output)", 0)],
    "passing",
  ],
  ["a search that finds no error", [...badTypes, shell("npx tsc --noEmit | grep 'error TS'", "", 1)], "passing"],
  ["a search that no longer finds the file", [...badTypes, shell("npm run typecheck | grep cart", "", 0)], "unknown"],
  ["a search for something else", [...badTypes, shell("npm run typecheck | grep login", "", 0)], "failing"],
  ["passing tests after type errors", [...badTypes, pytest("npm test", 9)], "failing"],
  ["a program that verifies something else", [...badTypes, shell("npx acme verify --story 1", "[OK]", 0)], "failing"],
  [
    "a wider task that only lints",
    [...badTypes, shell("npm run check", "Checked 9 files in 1ms. No fixes applied.", 0)],
    "unknown",
  ],
  [
    "another runner than the one that failed",
    [shell("npm test | tail -3", "# `true' failed\n# in a.bats, line 2", 0), edit(), pytest("pytest", 9)],
    "failing",
  ],
  ["a wider task", [...badTypes, shell("make check", "", 0)], "passing"],
  [
    "tests that compile what failed to build",
    [
      shell("go build ./...", "# shop/cart\ncart/cart.go:3:2: undefined: rate", 1),
      edit(),
      shell("go test ./...", GO_OK, 0),
    ],
    "passing",
  ],
  ["the file that failed", [...badSuite, pytest("pytest tests/a.py", 3)], "passing"],
  ["the test that failed", [...badSuite, pytest("pytest -k test_tax", 1)], "passing"],
  ["another file", [...badSuite, pytest("pytest tests/b.py", 3)], "failing"],
  ["some tests that may include it", [...badSuite, pytest("pytest -m fast", 3)], "unknown"],
  ["a rerun whose result is hidden", [...badSuite, shell("pytest | wc -l", "7", 0)], "unknown"],
  ["edits alone", [...badSuite, edit(), edit()], "failing"],
  ["a rerun that was declined", [...badSuite, { ...shell("pytest", "No", 1), status: "declined" }], "failing"],
  [
    "the log that a check wrote",
    [shell("go test ./... > t.log; true", "", 0), shell("tail t.log", GO_RED, 0)],
    "failing",
  ],
  ["a commit that a hook's check refuses", refusedByHook, "failing"],
  ["a fix that the hook lets through", [...refusedByHook, edit(), commits()], "passing"],
  ["a fix that the hook's own check passes", [...refusedByHook, edit(), shell("npx tsc --noEmit", "", 0)], "passing"],
  ["a commit that goes through with no fix", [...refusedByHook, commits()], "unknown"],
  [
    "a hook that shows its pass",
    [...refusedByHook, shell("git commit", "FAIL as planned\n 9 pass\n 0 fail", 0)],
    "passing",
  ],
  ["a commit that skips the hook", [...refusedByHook, edit(), commits("--no-verify")], "failing"],
  ["a commit with nothing to commit", [shell("git commit -m x", "nothing to commit", 1)], "none"],
  ["a linter's failure before the tests' pass", [badLintThenTests], "failing"],
  ["that linter's fix", [badLintThenTests, edit(), shell("bun run lint", "", 0)], "passing"],
  ["red CI", [pytest("pytest", 9), ci("fail")], "failing"],
  ["red CI, then a fix that passes here", [ci("fail"), edit(), pytest("pytest", 9)], "unknown"],
  ["red CI, then green", [ci("fail"), ci("pending"), ci("pass")], "passing"],
  ["green CI that is older than the failure", [pytest("pytest", 1, ["a.py::a"]), ci("pass")], "failing"],
  ["the agent's pass after a reported failure", [...rounds(3), edit(), pytest("pytest", 200)], "failing"],
  ["a reported pass", rounds(3, 0), "passing"],
  ["a reported pass of no tests", [judged(tests(0, 0))], "unknown"],
  ["a metric alone", [{ type: "metric", name: "score", value: 1 }], "none"],
])("after %s", (_name, events, status) => {
  expect(statusOf(events)).toBe(status);
});

test("a failure that has lapsed still withholds verified", () => {
  const { run } = replay([...rounds(0), pytest("pytest", 1, ["a.py::a"]), shell("pytest | wc -l", "7", 0)]);
  expect(run.verified).toBe(false);
});

test("children's checks count for their parent, in the order in which they ran", () => {
  const child = (key: string, at: number, event) =>
    notesForParent(replay([{ ...event, at }]).state.progress, key).map(({ at, note }) => ({ at, note }));
  const at = Date.UTC(2026, 0, 1);
  const red = child("a", at, badSuite[0]);
  expect(replay([...red, ...red]).run).toMatchObject({
    findings: [],
    progress: { status: "failing", summary: "1 test failing in the first round, in a child run's `pytest`" },
  });
  expect(statusOf([...red, ...child("b", at + 1000, pytest("pytest", 51))])).toBe("passing");
  expect(statusOf([...red, ...child("b", at - 1000, pytest("pytest", 51))])).toBe("failing");
  // Two children's verdicts judge different work, whatever their checks are called.
  const rejected = child("a", at, judged(tests(1)));
  expect(statusOf([...rejected, ...child("b", at + 1000, judged(tests(0)))])).toBe("failing");
  expect(replay([...rejected, ...child("a", at + 1000, judged(tests(0)))]).run).toMatchObject({
    verified: false,
    progress: { status: "passing" },
  });
  expect(replay([...rejected, ...rounds(0)]).run.verified).toBe(true);
});
