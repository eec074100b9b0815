import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { edit, pytest, rounds, shell } from "@/lib/core/testing/verdicts";

const RED = "FAILED a.py::test_a - boom\n1 failed, 2 passed in 0.1s";
const names = (count: number) => Array.from({ length: count }, (_, n) => `tests/a.py::test_${n}`);

test.each([
  ["cd app && python -m pytest -xvs ./tests/a.py 2>&1 | tail -20", "pytest -xvs ./tests/a.py"],
  ["CI=1 timeout 60 uv run pytest --tb short -k login", "pytest --tb short -k login"],
  ['bash -lc "npm run test -- --run"', "npm run test -- --run"],
  ["pytest > out.log; cat out.log", "pytest"],
  ["go test -run 'A|B' -timeout 60s ./cart", 'go test -run "A|B" -timeout 60s ./cart'],
  ["unheard-of-runner everything", "unheard-of-runner everything"],
  ["./scripts/ci.sh", "./scripts/ci.sh"],
  ["python tests/runtests.py auth --verbosity 2", "python tests/runtests.py auth --verbosity 2"],
])("`%s` gives a verdict by the agent", (command, name) => {
  expect(replay([shell(command, RED)]).verdicts).toMatchObject([
    { ok: false, derived: true, byMaker: true, checks: [{ name, failed: 1, passed: 2 }] },
  ]);
});

test.each([
  "cat test-output.log",
  "tail -50 /tmp/pytest.out",
  "grep -r failed tests/",
  "sed -n 1,40p tests/test_report.py",
  "kubectl logs test",
  "tmux capture-pane -p",
  "git show HEAD:tests/fixtures/pytest.txt",
  "gh run view 12 --log",
  "docker logs ci",
  "python build.py && cat old-results.log",
  "python -c \"print(open('out').read())\"",
  "cat > notes.md <<EOF\npytest\nEOF",
  "echo pytest",
  "pytest --collect-only",
  "git stash && pytest; git stash pop",
  "npx loopwatch verify --check tests=pytest",
])("`%s` gives no verdict", (command) => {
  expect(replay([shell(command, RED)]).verdicts).toEqual([]);
});

test("reading a file of test output gives no verdict", () => {
  const read = { type: "tool.finished", tool: "read_test_file", input: { path: "out.txt" }, output: RED };
  expect(replay([read]).verdicts).toEqual([]);
});

test("a harness's own tool for tests gives a verdict", () => {
  const step = { type: "tool.finished", tool: "run_tests", input: {}, output: RED };
  expect(replay([step]).verdicts).toMatchObject([{ ok: false, derived: true }]);
});

test("each check on a line has its own result", () => {
  expect(replay([shell("npx tsc --noEmit && npx vitest run", RED, 1)]).verdicts[0].checks).toMatchObject([
    { name: "tsc --noEmit", ok: true },
    { name: "vitest run", ok: false, failed: 1 },
  ]);
});

test("a later command's failure is not the check's", () => {
  expect(replay([shell("pytest && git push", "3 passed in 0.1s\nrejected", 1)]).verdicts).toMatchObject([{ ok: true }]);
});

test("progress shows with no set-up", () => {
  const events = [14, 9, 3].flatMap((count) => [edit(`${count}`), pytest("pytest -q", 20 - count, names(count))]);
  expect(replay(events).run.progress).toMatchObject({
    trend: "converging",
    summary: "14 → 3 tests failing, in the agent's own `pytest -q`",
  });
});

test("one passing test file says nothing about the rest", () => {
  const { run } = replay([pytest("pytest", 50, names(3)), edit(), pytest("pytest tests/b.py", 4)]);
  expect(run.progress.summary).toContain("3 tests failing");
  expect(run.findings).toEqual([]);
});

test("a passing suite clears its files' failures", () => {
  const { run } = replay([pytest("pytest tests/a.py::test_0", 0, names(1)), edit(), pytest("pytest tests/", 50)]);
  expect(run).toMatchObject({ verified: false, progress: { trend: "passing" } });
});

test("the agent's own pass does not hide a reported failure", () => {
  expect(replay([...rounds(9, 3), pytest("pytest", 200)]).run.progress.trend).toBe("converging");
});

test("`npm test` clears a failure seen through the tool behind it, and another script does not", () => {
  const red = pytest("pytest tests/a.py", 0, names(1));
  expect(replay([red, edit(), pytest("npm test", 50)]).run.progress.trend).toBe("passing");
  expect(replay([red, edit(), pytest("npm run test:e2e", 50)]).run.progress.trend).not.toBe("passing");
});

test("one command in two packages is two checks", () => {
  const { run } = replay([pytest("cd api && npm test", 50, names(3)), pytest("cd web && npm test", 4)]);
  expect(run.progress.summary).toContain("3 tests failing");
  expect(run.findings).toEqual([]);
});

test("a missing runner is forgotten once the agent finds another way", () => {
  const { run } = replay([shell("npm test", "sh: 1: jest: not found", 127), shell("./run-tests.sh", "fine", 0)]);
  expect(run).toMatchObject({ findings: [], progress: { status: "passing" } });
});

test("an unknown program is no check if its output only holds a result somewhere", () => {
  expect(replay([shell("scrollback 3", `${RED}\n${"more talk\n".repeat(20)}`, 0)]).verdicts).toEqual([]);
});
