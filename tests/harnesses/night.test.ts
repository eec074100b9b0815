import { expect, test } from "vitest";
import { useAgent } from "./support/agent";
import { briefly, withSubscription } from "./support/out-of-quota";
import { claudeCode, write } from "./support/programs";
import { inShop } from "./support/review";
import { anthropicLimit } from "./support/usage-limits";

const connected = useAgent(claudeCode);

test("a night with a background job, a usage limit, a restart, a rule and a failing check ends ready for review", async () => {
  const agent = await inShop(connected, claudeCode);
  const { api, model, server, sed } = agent;
  withSubscription(agent);
  const rule = { project: "default", outcome: "approved", match: { kind: "command", command: "mkdir dist" } };
  expect((await api.owner.post("rules", rule)).status).toBe(201);
  await agent.loopwatch("away", "on");

  let isRestarted = false;
  const build = "sh -c 'until [ -e compiled ]; do sleep 0.1; done; echo built'";
  model.script.push(
    { tool: "Bash", input: { command: build, run_in_background: true } },
    { text: "Waiting for the build." },
    briefly(anthropicLimit),
    // A request that is made while the server is down falls back to the terminal.
    () => agent.soon(() => isRestarted, "the restart").then(() => claudeCode.shell("mkdir dist")),
    sed("10", "15"),
    { text: "Raised it." },
    sed("15", "20"),
    { text: "It is 20 now." },
  );
  agent.terminal(claudeCode.terminal("Build, then raise the price"));

  // The test plays the build and the machine from here on, and never a person.
  await agent.run(({ lastWords }) => lastWords === "Waiting for the build.");
  write(`${agent.repo}/compiled`, "");
  await agent.soon(async () => (await agent.events("run.idle")).some(({ retries }) => retries), "the usage limit");
  await server.stop();
  await server.restart();
  isRestarted = true;

  const run = await agent.ready();
  expect(run).toMatchObject({ verified: true, lastWords: "It is 20 now.", changes: { files: 1 }, findings: [] });
  expect(run.time.blockedMs).toBeGreaterThan(0);
  expect([agent.has("dist"), model.heard("expected a price of 20")]).toEqual([true, true]);
  expect((await api.verdicts(run.key)).map(({ ok }) => ok).sort()).toEqual([false, true]);
  expect(await agent.events("tool.finished")).toContainEqual(
    expect.objectContaining({ exitCode: 0, output: expect.stringContaining("built") }),
  );
  const requests = (await api.owner.get(`requests?run=${run.key}`)).body.items;
  expect(requests).toMatchObject([{ decision: { outcome: "approved", by: { kind: "rule" } } }]);
  expect((await agent.events("message")).filter(({ role }) => role === "user")).toHaveLength(1);
});
