import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { verificationOfRun } from "@/lib/core/fold/verification";
import { describeVerdict, runChecks } from "./run-checks";

const FIXTURES = resolve("lib/core/checks/fixtures");
const folder = mkdtempSync(join(tmpdir(), "loopwatch-checks-"));
// Outside any repository, so that no snapshot is taken.
vi.spyOn(process, "cwd").mockReturnValue(folder);
afterAll(() => rmSync(folder, { recursive: true }));

async function verify(command: string, junit: string[] = [], name = "tests") {
  const events = [];
  const plan = { checks: [{ name, command }], junit, timeoutSeconds: undefined, allowEmpty: false };
  const context = { signal: new AbortController().signal, quiet: true };
  const verdict = await runChecks({ report: (event) => events.push(event) }, plan, context);
  let verified = false;
  replay(events, (state) => {
    verified = verificationOfRun(state).verified;
  });
  return { ...verdict, verified };
}

test("of every test runner's output behind an exit code of 0, only a pass verifies", async () => {
  const files = readdirSync(FIXTURES).filter((file) => /-(?:green|red|none|skipped)\.txt$/.test(file));
  expect(files.length).toBeGreaterThan(100);
  for (const file of files) {
    const { passed, verified } = await verify(`cat '${join(FIXTURES, file)}'`);
    const isPass = file.endsWith("-green.txt");
    expect.soft([passed, verified], file).toEqual([isPass, isPass]);
  }
});

test.each([
  ["echo 'make: *** [Makefile:2: test] Error 1' | cat", false],
  ["echo 'make: [Makefile:2: clean] Error 1 (ignored)'", true],
  ["echo '66%: Checks: 3, Failures: 1, Errors: 0' | cat", false],
  ["echo '100%: Checks: 3, Failures: 0, Errors: 0' | cat", true],
  ["echo '*** 1 failure is detected in the test module cart' | cat", false],
  ["echo 'py311: FAIL code 1' | cat", false],
  ["echo 'AssertionError: 3 != 4' || true", false],
  ["echo 'refunds a failed payment ... ok' | cat", true],
  ["echo 'DONE 14 tests, 2 failures in 0.2s'", false],
  ["echo 'DONE 0 tests in 0.2s'", false],
  [`echo "make: Nothing to be done for 'test'."`, false],
  ["echo 'Error: no test specified'", false],
  ["echo '0 tests failed'", true],
  ["no-such-runner 2>&1 | cat", false],
  ["echo '2 examples, 0 failures' # rspec --dry-run", false],
  ["echo '> Task :a:test'; seq 2000; echo '> Task :b:test NO-SOURCE'; echo 'BUILD SUCCESSFUL in 1s'", true],
])("%s verifies: %s", async (command, expected) => {
  expect(await verify(command)).toMatchObject({ passed: expected, verified: expected });
});

test("a test command that gives no count says so", async () => {
  expect(describeVerdict(await verify("true"))).toBe("tests passed, but did not say how many tests ran.");
  expect(describeVerdict(await verify("true", [], "lint"))).toBe("Every check passed.");
});

test.each(["", "/", "/**/TEST-*.xml"])("--junit FOLDER%s adds up the reports that the check wrote", async (glob) => {
  const reports = mkdtempSync(join(folder, "reports-"));
  const write = (file: string, xml: string) => `echo '${xml}' > ${reports}/${file}`;
  const [fails, passes] = ['<testcase name="a"><failure/></testcase>', '<testcase name="a"/>'];
  await verify(`mkdir ${reports}/web; ${write("TEST-old.xml", `<testsuite>${fails}</testsuite>`)}`);
  const command = [
    write("TEST-a.xml", `<testsuite>${fails}${passes}</testsuite>`),
    write("web/TEST-b.xml", `<testsuite>${passes}</testsuite>`),
    write("coverage.xml", "<coverage/>"),
  ].join(";");
  const verdict = await verify(command, [reports + glob]);
  expect(verdict).toMatchObject({ verified: true, checks: [{ passed: 2, failed: 0, flaky: 1 }] });
  expect((await verify("true", [reports + glob])).failures[0].output).toContain("left from earlier");
});
