import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { BEHIND_PROXY, startForwardProxy } from "../support/forward-proxy";
import { shared as server } from "../support/shared";
import { conversation, HOOK, home } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const CLAUDE = ".claude/settings.json";

test("it runs each connected harness's own hook against the server", async () => {
  const user = home(server);
  expect((await user.cli(["doctor"])).stdout).toContain("No harness is connected");
  for (const name of ["claude-code", "opencode", "gemini"]) await user.cli(["connect", name]);
  const { code, stdout } = await user.cli(["doctor"]);
  expect([code, stdout.match(/its hook reaches the server/g)?.length]).toEqual([0, 3]);
});

test.each([
  ["seconds for milliseconds", "gemini", ".gemini/settings.json", "86400000", "86400", /is 86400\. It is in millis/],
  ["milliseconds for seconds", "claude-code", CLAUDE, "86400", "86400000", /is 86400000\. It is in seconds/],
  ["a hook that was taken out", "claude-code", CLAUDE, '"PermissionRequest"', '"Other"', /PermissionRequest hook is m/],
  ["an install that has moved", "claude-code", CLAUDE, /\/dist\//g, "/gone/", /The hook failed: .*Cannot find module/],
  ["hooks that are off", "claude-code", CLAUDE, "{", '{"disableAllHooks": true,', /`disableAllHooks` is set/],
  ["broken settings", "claude-code", CLAUDE, "{", "{,", /not valid JSON/],
])("it names %s", async (_name, harness, file, from, to, cause) => {
  const user = home(server);
  await user.cli(["connect", harness]);
  user.put(file, user.read(file).replace(from, to));
  expect(await user.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
});

test("it names a token that the server refuses", async () => {
  const { code, stdout } = await home({ url: server.url, token: "revoked" }).cli(["doctor"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^problem .*401/)]);
});

test("it names a server out of reach and the spool behind it, and empties that once it can", async () => {
  const proxy = await startProxy(server, { intercept: () => ({ status: 502 }) });
  const agent = conversation("claude-code", proxy);
  // One of its events says that there is no repository to take snapshots of.
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  expect(await agent.cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Cannot reach .*\n.*spool is piling up: 4 events/),
  });
  proxy.faults.intercept = undefined;
  expect(await agent.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Sent 4 events") });
  const blindSpots = expect.arrayContaining([expect.stringMatching(/repository/)]);
  expect(await reviewer(server).run(agent.run)).toMatchObject({ title: "Fix the login", blindSpots });
});

test.each([
  ["a container sandbox", { GEMINI_SANDBOX: "docker" }, /in a container/],
  ["an untrusted folder", { GEMINI_CLI_TRUST_WORKSPACE: "false" }, /does not trust/],
])("it and `connect` refuse Gemini CLI's gate with %s", async (_name, env, cause) => {
  const user = home(server);
  const gate = ["connect", "gemini", "--gate"];
  expect(await user.cli(gate, { env })).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect((await user.cli(gate)).stdout).toContain("Created");
  expect(await user.cli(["doctor"], { env })).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
});

test("hooks as 0.1.0 wrote them still pass, and `connect` replaces them", async () => {
  const user = home(server);
  await user.cli(["connect", "claude-code"]);
  const current = JSON.parse(user.read(CLAUDE));
  const { Elicitation: _1, ElicitationResult: _2, Notification: _3, ...hooks } = structuredClone(current.hooks);
  hooks.StopFailure[0].hooks.length = 1;
  const released = (key, value) =>
    key === "command" ? `${process.execPath} ${HOOK}${value.slice(value.lastIndexOf(" claude-code"))}` : value;
  user.put(CLAUDE, JSON.stringify({ hooks }, released));
  expect(await user.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("updates them") });
  await user.cli(["connect", "claude-code"]);
  expect(JSON.parse(user.read(CLAUDE))).toEqual(current);
});

test("once the hook's Node is gone it uses the PATH's, and with none only the gate denies", async () => {
  const user = home(server);
  await user.cli(["connect", "gemini", "--gate"]);
  const file = ".gemini/settings.json";
  user.put(file, user.read(file).replace(/\/[^\s"']+\/node(?= )/g, "/removed/node"));
  expect(await user.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("updates them") });
  const { BeforeTool, BeforeAgent } = JSON.parse(user.read(file)).hooks;
  const exitCode = ([{ hooks }]) => spawnSync("/bin/sh", ["-c", `PATH=/removed; ${hooks[0].command}`]).status;
  expect([BeforeTool, BeforeAgent].map(exitCode)).toEqual([2, 1]);
});

test.each(["https", "http"])(
  "the CLI and the hook reach an %s server through a proxy, and name one that refuses",
  async (scheme) => {
    const proxy = await startForwardProxy(server.url);
    const user = home({ url: `${scheme}://${BEHIND_PROXY}` });
    await user.cli(["connect", "claude-code"], { env: proxy.env });
    expect((await user.cli(["doctor"], { env: proxy.env })).stdout).toContain("its hook reaches the server");
    const env = { [`${scheme}_proxy`]: proxy.url.replace("me:", "you:") };
    expect((await user.cli(["doctor"], { env })).stdout).toMatch(
      /Cannot reach .*the proxy at 127.0.0.1:\d+ answered HTTP 407/,
    );
  },
);
