import { expect, test } from "vitest";
import { shared as server } from "../support/shared";
import { conversation, home } from "./support/harness";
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
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  expect(await agent.cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Cannot reach .*\n.*spool is piling up: 3 events/),
  });
  proxy.faults.intercept = undefined;
  expect(await agent.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Sent 3 events") });
  expect((await reviewer(server).run(agent.run)).title).toBe("Fix the login");
});
