import { expect, onTestFinished, test } from "vitest";
import { bash, conversation, decisionIn } from "../cli/support/harness";
import { reviewer } from "../cli/support/reviewer";
import { workspace } from "../cli/support/workspace";
import { cliOf, ROOT, until } from "../support/process";
import { startReceiver } from "../support/receiver";
import { loggedErrors, type ServerOptions, startServer, type TestServer } from "../support/server";
import { startOwnServer } from "../support/shared";
import { fillInstallation } from "./installation";
import { RELEASE } from "./release";

async function startReleased(options: ServerOptions = {}) {
  const server = await startOwnServer({ cli: cliOf(RELEASE), template: null, ...options });
  onTestFinished(server.dispose);
  return server;
}

/** Today's server, at the address and on the data of one that has stopped. */
async function takeOver({ port, data, databaseUrl }: TestServer, env = {}) {
  const server = await startServer({ port, databaseUrl, init: false, env: { ...env, LOOPWATCH_DATA: data } });
  onTestFinished(server.dispose);
  return server;
}

test("the release's database opens whole, and so does its backup", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const { env } = receiver;
  const released = await startReleased({ env });
  const checkInstallation = await fillInstallation(released.url, receiver);
  const user = workspace(undefined, RELEASE);
  const backup = user.path("loopwatch.backup");
  expect(await user.cli(["backup", backup], { env: released.env })).toMatchObject({ code: 0 });
  await released.stop();

  const upgraded = await takeOver(released, env);
  await checkInstallation();
  expect(loggedErrors(upgraded)).toEqual([]);
  await upgraded.stop();

  const restored = await startOwnServer({ port: released.port, init: false, env });
  onTestFinished(restored.dispose);
  expect(await workspace().cli(["restore", backup], { env: restored.env })).toMatchObject({ code: 0 });
  await checkInstallation();
  expect(loggedErrors(restored)).toEqual([]);
});

test("agents work through an upgrade: one waits for its decision, and today's hook sends the old one's spool", async () => {
  const released = await startReleased();
  const person = reviewer(released);
  const waiting = conversation("claude-code", released, { headless: true, checkout: RELEASE });
  const told = waiting.hook("PermissionRequest", bash("make deploy"));
  const card = await person.asked(waiting.run);
  const working = conversation("claude-code", released, { checkout: RELEASE });
  await working.hook("UserPromptSubmit", { prompt: "Fix the login" });
  await released.kill();

  await working.hook("PreToolUse", bash("ls", "1"));
  await working.hook("PostToolUse", { ...bash("ls", "1"), tool_response: { stdout: "login.ts" } });
  await working.hook("PreToolUse", bash("make", "2"));
  expect(working.spooled()).not.toEqual([]);

  const upgraded = await takeOver(released);
  await person.decide(card.id);
  expect(decisionIn(await told)).toEqual({ behavior: "allow" });

  working.install(ROOT);
  await working.hook("PostToolUse", { ...bash("make", "2"), tool_response: { stdout: "Built." } });
  await until(() => working.spooled().length === 0, "the spool to empty");
  expect(await person.run(working.run)).toMatchObject({ title: "Fix the login", toolCalls: 2 });
  expect((await person.events(working.run)).filter(({ call }) => call)).toMatchObject([
    { type: "tool.started", call: "1" },
    { type: "tool.finished", call: "1", output: "login.ts" },
    { type: "tool.started", call: "2" },
    { type: "tool.finished", call: "2", output: "Built." },
  ]);
  expect(loggedErrors(upgraded)).toEqual([]);
});
