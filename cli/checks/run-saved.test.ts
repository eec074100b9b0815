import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { saveChecks } from "@/cli/saved-checks/store";
import { suggestedCheckFor } from "@/cli/saved-checks/suggest";
import { markResting, markWorking } from "@/cli/worktree/presence";
import { beginSnapshots, takeSnapshot } from "@/cli/worktree/snapshot";
import { nameFor, writeState } from "@/cli/worktree/state";
import { repositoryWith } from "@/cli/worktree/test-repository";
import { stateFolder } from "@/lib/sdk/state-folder";
import { runSavedChecks } from "./run-saved";

const { signal } = new AbortController();
const nowhere = { report() {} };
/** Tells the test that the check has started, and holds it until the test lets it go. */
const HELD = "touch ../started; until test -e ../go; do sleep 0.02; done";

async function turnEnded(command: string, timeoutSeconds?: number) {
  const repository = repositoryWith({ "src/a.txt": "a\n", "report.txt": "old\n" });
  const { root, sh } = repository;
  saveChecks({ root, repository: root }, [{ name: "tests", command, timeoutSeconds }]);
  await beginSnapshots("run", root);
  sh("echo edit >> src/a.txt");
  markResting("run");
  const { tree } = await takeSnapshot("run");
  const check = (context = {}) => runSavedChecks(nowhere, join(root, "src"), { signal, ...context });
  const started = () => vi.waitUntil(() => existsSync(join(root, "../started")), { timeout: 300_000 });
  const paths = async () => (await takeSnapshot("run")).event?.files.map(({ path }) => path);
  return { ...repository, tree, check, started, paths };
}

test("what a check writes neither undoes its verdict nor becomes the run's change", async () => {
  const { sh, tree, check, paths } = await turnEnded("echo $$ >> made.txt; echo $$ >> report.txt");
  for (const _round of [1, 2]) {
    expect(await check({ unattended: true })).toMatchObject({ passed: true, tree, outdated: false });
    expect(await takeSnapshot("run")).toMatchObject({ kind: "unchanged" });
  }
  sh("echo more >> src/a.txt");
  expect(await paths()).toEqual(["src/a.txt"]);
  sh("echo mine >> made.txt");
  expect(await paths()).toEqual(["made.txt", "src/a.txt"]);
  sh("git commit -qam all");
  expect(await paths()).toEqual(["made.txt", "report.txt", "src/a.txt"]);
});

test.each([
  ["the agent edits a file", true, "src/a.txt", ["src/a.txt"]],
  ["the agent adds a file", true, "src/new.txt", ["src/a.txt", "src/new.txt"]],
  ["a person edits a file", false, "report.txt", ["report.txt", "src/a.txt"]],
])("it is not passed off as judged when %s during a check", async (_name, byAgent, file, changed) => {
  const { sh, tree, check, started, paths } = await turnEnded(`mkdir coverage; echo 1 > coverage/x; ${HELD}`);
  const checking = check();
  await started();
  if (byAgent) markWorking("run");
  sh(`echo late >> ${file}`);
  markResting("run");
  sh("touch ../go");
  expect(await checking).toMatchObject({ tree, outdated: true });
  expect(await paths()).toEqual(changed);
});

test.each([
  ["no-such-runner", true],
  [`node -e 'require("left-out")'`, true],
  [`node -e 'require("./own-file")'`, false],
])("whether %s fails for the environment", async (command, brokenEnvironment) => {
  expect(await (await turnEnded(command)).check()).toMatchObject({ passed: false, brokenEnvironment });
});

test("a check that hangs is ended at its limit", async () => {
  const verdict = await (await turnEnded("sleep 600 & sleep 600", 0.2)).check();
  expect(verdict?.failures).toMatchObject([{ output: "It was ended after 0.2 s." }]);
});

test("worktrees share the checks and take turns, even after a holder was killed", async () => {
  const { root, sh, check } = await turnEnded("mkdir ../busy && sleep 0.3 && rmdir ../busy");
  sh("git worktree add -q ../linked");
  writeState(join(stateFolder(), "check-locks", nameFor(root), "left"), spawnSync("true").pid);
  const verdicts = await Promise.all([check(), runSavedChecks(nowhere, join(root, "../linked"), { signal })]);
  expect(verdicts).toMatchObject([{ passed: true }, { passed: true }]);
  sh("git clone -q . ../clone");
  expect(await runSavedChecks(nowhere, join(root, "../clone"), { signal })).toBeNull();
});

test.each([
  [{ "package.json": '{"scripts": {"test": "vitest"}}' }, "npm test"],
  [{ "package.json": '{"scripts": {"test": "vitest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }, undefined],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
  [{ "Cargo.toml": "" }, "cargo test"],
  [{ Makefile: "all:\n\ncheck: all\n" }, "make check"],
])("the likely check of %j", (files, command) => {
  expect(suggestedCheckFor(repositoryWith(files).root)?.command).toBe(command);
});
