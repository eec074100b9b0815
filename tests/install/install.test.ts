// Installs as docs/reference/server.md says: from a tarball, or with `--mode git`, from the last commit by a git URL.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiOf } from "../support/api";
import { end, freePort, ROOT, removeFolder, until } from "../support/process";
import { AGENT_TOKEN, OWNER, PERSONAL_TOKEN } from "../support/server";
import { normalUser } from "./user";

const user = normalUser();
let server;
let api;

function source(): string {
  if (import.meta.env.MODE === "git") {
    execFileSync("git", ["clone", "--quiet", "--no-local", ROOT, path.join(user.home, "source")]);
    return `git+file://${user.home}/source`;
  }
  execFileSync("npm", ["pack", "--silent", "--pack-destination", user.home], { cwd: ROOT });
  return `${user.home}/loopwatch-*.tgz`;
}

beforeAll(async () => {
  const from = source();
  user.write("package.json", '{ "name": "an-agent", "private": true }');
  user.own();
  user.sh(`npm install --global --no-audit --no-fund ${from} && npm install --no-audit --no-fund ${from}`);
  user.sh("rm -rf source *.tgz");

  const port = await freePort();
  server = user.start(`loopwatch serve --port ${port}`, {
    LOOPWATCH_INIT_EMAIL: OWNER.email,
    LOOPWATCH_INIT_PASSWORD: OWNER.password,
    LOOPWATCH_INIT_AGENT_TOKEN: AGENT_TOKEN,
    LOOPWATCH_INIT_PERSONAL_TOKEN: PERSONAL_TOKEN,
  });
  let output = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  await until(() => output.includes("is ready") || server.exitCode !== null, "the server", 110_000);
  expect(output).toContain("Loopwatch is ready");
  api = apiOf(`http://127.0.0.1:${port}`);
});

afterAll(async () => {
  if (server) await end(server, "SIGTERM");
  removeFolder(user.home);
});

test("no other package is installed with it", () => {
  expect(user.sh("ls node_modules").trim()).toBe("loopwatch");
});

test("serve gives pages with their styles and scripts, and the public files", async () => {
  const page = await api.owner.get("/sign-in");
  const assets = [...page.text.matchAll(/(?:href|src)="(\/_next\/[^"]+)"/g)].map(([, address]) => address);
  expect(assets.some((address) => address.includes(".css"))).toBe(true);
  for (const address of [...assets, "/loopwatch.py"]) expect((await api.owner.get(address)).status).toBe(200);
});

test("the hook that connect writes reports a prompt", async () => {
  user.sh("loopwatch connect claude-code");
  const { hooks } = JSON.parse(fs.readFileSync(path.join(user.home, ".claude", "settings.json"), "utf8"));
  const { command } = hooks.UserPromptSubmit[0].hooks[0];
  expect(command).toContain(user.home);
  user.sh(command, JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "hooked", prompt: "Fix it" }));
  expect((await until(() => api.run("hooked"))).title).toBe("Fix it");
});

test.each([
  ["agent.mjs", 'import { Loopwatch } from "loopwatch/sdk";'],
  ["agent.cjs", 'const { Loopwatch } = require("loopwatch/sdk");'],
])("the SDK reports from %s", async (file, load) => {
  user.write(file, `${load} const client = new Loopwatch(); client.run("${file}").finish("failed"); client.close();`);
  user.sh(`node ${file}`);
  expect((await api.run(file)).outcome).toBe("failed");
});

test.each(["nodenext", "preserve"])("the SDK's types take right code and refuse wrong code, as %s", (module) => {
  user.write(
    "typed.mts",
    `import { Loopwatch } from "loopwatch/sdk";
     const run = new Loopwatch().run("typed");
     run.report({ type: "verdict", ok: true });
     // @ts-expect-error
     run.finish("splendid");
     // @ts-expect-error
     run.report({ type: "verdict", ok: "yes" });`,
  );
  const tsc = path.join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const types = ["--types", "node", "--typeRoots", path.join(ROOT, "node_modules", "@types")];
  const args = [tsc, "--noEmit", "--strict", "--module", module, ...types, "typed.mts"];
  expect(execFileSync(process.execPath, args, { cwd: user.home, encoding: "utf8" })).toBe("");
});

test("backup reads the running server's database", () => {
  user.sh("loopwatch backup kept.backup");
  expect(user.sh("gunzip < kept.backup")).toContain("Fix it");
});
