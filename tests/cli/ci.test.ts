import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { ciJobs } from "../support/ci-jobs";
import { isolatedEnv, ROOT, removeFolder, tempFolder } from "../support/process";
import { onPath } from "../support/programs";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { conversation, home } from "./support/harness";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const folder = tempFolder();
afterAll(() => removeFolder(folder));
const jobs = ciJobs(folder);
const { env = {}, job = {} } = jobs["GitHub, a pull request"] ?? {};

test("the hook and a loop link their runs to the job", async () => {
  const agent = conversation("claude-code", server, { env });
  await agent.hook("UserPromptSubmit", { prompt: "Go" });
  const loop = uniqueKey();
  await home(server).cli(["loop", "--run", loop, "--check", "ok=true", "--", "true"], { env });
  for (const key of [agent.run, loop]) expect(await person.run(key)).toMatchObject({ startedBy: "octocat", ...job });
});

test.runIf(onPath("python3"))("the Python file reads every service as the SDK does, and its caller wins", async () => {
  const key = uniqueKey();
  const code = `
import json, sys, loopwatch
print(json.dumps([loopwatch._current_ci_job(env) for env in json.load(sys.stdin)]))
client = loopwatch.Loopwatch(url="${server.url}", token="${AGENT_TOKEN}")
client.run("${key}").start(started_by="cron").start()
client.flush()`;
  const printed = execFileSync("python3", ["-SBc", code], {
    input: JSON.stringify(Object.values(jobs).map((one) => one.env)),
    env: {
      ...isolatedEnv(folder),
      ...env,
      NODE_ENV: "test",
      LOOPWATCH_FLUSH_MS: "120000",
      PYTHONPATH: join(ROOT, "public"),
    },
    encoding: "utf8",
  });
  expect(JSON.parse(printed)).toEqual(Object.values(jobs).map((one) => one.job ?? null));
  expect(await person.run(key)).toMatchObject({ ...job, startedBy: "cron" });
});
