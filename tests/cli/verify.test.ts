import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { shared as server } from "../support/shared";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);
const NODE_TEST = "node --test --test-reporter=tap";
const TESTS = `const { test } = require("node:test");
test("adds", () => {});
test("subtracts", () => { throw new Error("off by one"); });`;

async function verify(args, files = {}) {
  const [run, user] = [uniqueKey(), workspace(server)];
  for (const [name, text] of Object.entries(files)) user.write(name, text);
  const result = await user.cli(["verify", "--run", run, ...args]);
  const verdict = (await person.events(run)).find((event) => event.type === "verdict");
  return { ...result, verdict, run: await person.run(run) };
}

test("a check that exits 0 in silence verifies the run", async () => {
  const { code, run } = await verify(["--check", "quiet=true"]);
  expect([code, run.verified]).toEqual([0, true]);
});

test("counts come from the whole output, though only its end is sent", async () => {
  const noisy = `tests=${NODE_TEST}; code=$?; seq 5000; exit $code`;
  const { code, verdict } = await verify(["--check", noisy, "--check", "after=true"], { "a.test.cjs": TESTS });
  expect(code).toBe(1);
  expect(verdict.checks).toMatchObject([
    { name: "tests", ok: false, exitCode: 1, passed: 1, failed: 1, failing: [expect.stringContaining("subtracts")] },
    { name: "after", ok: true },
  ]);
  expect(verdict.checks[0].output).toHaveLength(4000);
});

test("a runner that finds no tests is not a pass, unless that is allowed", async () => {
  const { code, stderr, run } = await verify(["--check", `tests=${NODE_TEST}`]);
  expect([code, run.verified]).toEqual([1, false]);
  expect(stderr).toContain("no tests ran");
  const allowed = await verify(["--check", `tests=${NODE_TEST}`, "--allow-empty"]);
  expect([allowed.code, allowed.run.verified, allowed.run.findings]).toEqual([0, false, []]);
});

test("failures behind a pipe that exits 0 still fail", async () => {
  const { code, verdict } = await verify(["--check", `tests=${NODE_TEST} | cat`], { "a.test.cjs": TESTS });
  expect([code, verdict.ok]).toEqual([1, false]);
});

test.each(["r.xml", "*.xml"])("the JUnit report %s gives its counts to the check that wrote it", async (report) => {
  const tests = "tests=node --test --test-reporter=junit --test-reporter-destination=r.xml";
  const { verdict } = await verify(["--check", "first=true", "--check", tests, "--junit", report], {
    "a.test.cjs": TESTS,
  });
  expect(verdict.checks.map((check) => check.failed)).toEqual([undefined, 1]);
});

test.each([
  ["missing", "true", {}, "No check wrote"],
  ["stale", "true", { "r.xml": '<testsuite><testcase name="a"/></testsuite>' }, "left from earlier"],
  ["torn", "echo '<testsuite><testc' > r.xml", {}, "Cannot read r.xml"],
])("a %s JUnit report gives no green", async (_name, command, files, cause) => {
  const { code, stderr, verdict } = await verify(["--check", `tests=${command}`, "--junit", "r.xml"], files);
  expect([code, verdict.ok]).toEqual([1, false]);
  expect(stderr).toContain(cause);
});

test("--count reads the number of a tool that nobody knows", async () => {
  const { verdict } = await verify(["--check", "audit=echo 17 gripes; false", "--count", "audit=(\\d+) gripes"]);
  expect(verdict.checks[0].failed).toBe(17);
});

test("a check that hangs is ended and fails", async () => {
  const { code, verdict } = await verify(["--check", "slow=sleep 600", "--check-timeout", "0.2"]);
  expect(code).toBe(1);
  expect(verdict.checks[0].output).toContain("ended after 0.2 s");
});

test("a run of its own is finished", async () => {
  const name = uniqueKey();
  await workspace(server).cli(["verify", "--check", `${name}=true`]);
  const { items } = await person.call("runs?state=finished&limit=1000");
  expect(items.find((run) => run.title.includes(name))).toMatchObject({ outcome: "succeeded", verified: true });
});

test.each([
  [[], {}],
  [["--check", "npm test"], {}],
  [["--check", "a=true", "--check", "a=false"], {}],
  [["--check", "a=true", "--count", "a=("], {}],
  [["--check", "a=true"], { LOOPWATCH_TOKEN: "not-a-token" }],
])("wrong usage or a refusal exits 2: %j %j", async (args, env) => {
  expect((await workspace(server).cli(["verify", ...args], { env })).code).toBe(2);
});

test("a failure follows a pass, though the clock is slow and steps back between the two commands", async () => {
  const [run, user, began] = [uniqueKey(), workspace(server), Date.now()];
  user.write("slow.cjs", "const { now } = Date; Date.now = () => now() - process.env.SLOW_MS;");
  const verify = (check, SLOW_MS) =>
    user.cli(["verify", "--run", run, "--check", check], { env: { NODE_OPTIONS: "-r ./slow.cjs", SLOW_MS } });
  await verify("build=true", "600000");
  await verify("build=false", "620000");
  expect((await person.run(run)).verified).toBe(false);
  const verdicts = await person.verdicts(run);
  expect(verdicts.map(({ ok }) => ok)).toEqual([true, false]);
  expect(Date.parse(verdicts[0].at)).toBeGreaterThan(began - 60_000);
});
