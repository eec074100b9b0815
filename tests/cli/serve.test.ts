import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { callerFor } from "../support/api";
import { CLI, isolatedEnv, removeFolder, tempFolder } from "../support/process";
import { shared, startOwnServer } from "../support/shared";

test("a first start prints a command that puts loopwatch on the PATH, and leaves an agent token for it", async () => {
  const tools = tempFolder("tools");
  // A PATH with no folder that the command could write to, other than under the temporary home.
  fs.writeFileSync(path.join(tools, "node"), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
  for (const name of ["ln", "mkdir"])
    fs.symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), path.join(tools, name));
  const server = await startOwnServer({ init: false, env: { PATH: tools } });
  onTestFinished(async () => {
    await server.dispose();
    removeFolder(tools);
  });
  expect(server.output()).toMatch(new RegExp(`${server.url}/setup/[\\w-]{32}`));

  const command = /PATH:\n\n {2}(.+)/.exec(server.output())[1];
  const input = JSON.stringify({ run: "elsewhere", type: "heartbeat" });
  execFileSync("/bin/sh", ["-c", `${command}\nloopwatch emit`], { env: server.env, cwd: tools, input, stdio: "pipe" });

  const file = path.join(server.env.XDG_CONFIG_HOME, "loopwatch", "config.json");
  const agent = callerFor(server.url, JSON.parse(fs.readFileSync(file, "utf8")).token);
  expect((await agent.get("runs")).body.items).toMatchObject([{ key: "elsewhere" }]);
  expect((await agent.get("requests")).status).toBe(403);
  expect(fs.statSync(file).mode & 0o077).toBe(0);
});

test.each([
  [["--port", "many"], /whole number/],
  [["--public-url", "example.com"], /must look like/],
  [["--port", new URL(shared.url).port], /in use/],
])("serve %j says what is wrong", (args, message) => {
  const home = tempFolder();
  onTestFinished(() => removeFolder(home));
  const { status, stderr } = spawnSync(process.execPath, [CLI, "serve", ...args], {
    env: isolatedEnv(home),
    encoding: "utf8",
  });
  expect(status).toBeGreaterThan(0);
  expect(stderr).toMatch(message);
});

test.each([
  [{ LOOPWATCH_INIT_AGENT_TOKEN: "short" }, /LOOPWATCH_INIT_AGENT_TOKEN.*24 characters/],
  [{ LOOPWATCH_INIT_PASSWORD: "" }, /set both/],
  [{ DATABASE_URL: "mysql://example" }, /must look like postgres/],
])("a start with %j is refused, with the cause", async (env, message) => {
  await expect(startOwnServer({ env })).rejects.toThrow(message);
});
