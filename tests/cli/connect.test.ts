import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { bash, HOOK, home } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const CLAUDE = ".claude/settings.json";
const GEMINI = ".gemini/settings.json";
const THEIRS = { hooks: [{ type: "command", command: "say done" }] };

describe.each([
  ["claude-code", CLAUDE, ".claude/settings.local.json"],
  ["codex", ".codex/hooks.json", ".codex/hooks.json"],
  ["opencode", "config/opencode/plugins/loopwatch.js", ".opencode/plugins/loopwatch.js"],
  ["gemini", GEMINI, GEMINI],
])("%s", (name, userFile, repositoryFile) => {
  test("connecting twice changes nothing, and disconnecting deletes the file that it made", async () => {
    const user = home(server);
    expect((await user.cli(["connect", name])).stdout).toContain(`Created ${user.path(userFile)}: added`);
    const written = user.read(userFile);
    expect(await user.cli(["connect", name])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("already connected"),
    });
    expect(user.read(userFile)).toBe(written);
    expect((await user.cli(["disconnect", name])).code).toBe(0);
    expect(fs.existsSync(user.path(userFile))).toBe(false);
    expect((await user.cli(["disconnect", name])).stdout).toContain("Nothing changed");
  });

  test("--here writes one file in the repository, and the token only in the user's own", async () => {
    const [repository, user] = [home(), home()];
    execFileSync("git", ["init", "--quiet", repository.path("")]);
    const env = { HOME: user.path(""), XDG_CONFIG_HOME: user.path("config"), XDG_STATE_HOME: user.path("state") };
    const args = ["connect", name, "--here", "--url", server.url, "--token", AGENT_TOKEN];
    expect((await repository.cli(args, { env })).code).toBe(0);
    const made = execFileSync("git", ["ls-files", "--others"], { cwd: repository.path(""), encoding: "utf8" });
    expect(made.trim()).toBe(repositoryFile);
    expect(repository.read(repositoryFile)).not.toContain(AGENT_TOKEN);
    expect(JSON.parse(user.read("config/loopwatch/config.json"))).toEqual({ url: server.url, token: AGENT_TOKEN });
    expect(fs.statSync(user.path("config/loopwatch/config.json")).mode & 0o777).toBe(0o600);
  });
});

const settings = { model: "opus", env: { NAME: "Zoë" }, hooks: { Stop: [THEIRS] } };

test.each([
  ["two spaces", `${JSON.stringify(settings, null, 2)}\n`],
  ["one line", JSON.stringify(settings)],
  ["tabs, CRLF and a BOM", `\uFEFF${JSON.stringify(settings, null, "\t").replaceAll("\n", "\r\n")}`],
  ["lists kept on one line", '{\n    "hooks": { "Stop": [{"hooks": []}] },\n    "allow": ["a", "b"]\n}\n'],
  ["nothing in it", "{}\n"],
])("settings with %s keep all that they had, and come back byte for byte", async (_name, text) => {
  const user = home(server);
  user.put(CLAUDE, text);
  expect((await user.cli(["connect", "claude-code"])).stdout).toMatch(/^Changed .*PermissionRequest/);
  const [before, after] = [text, user.read(CLAUDE)].map((one) => JSON.parse(one.trim()));
  expect({ ...after, hooks: undefined }).toEqual({ ...before, hooks: undefined });
  expect(after.hooks.Stop.slice(0, -1)).toEqual(before.hooks?.Stop ?? []);
  await user.cli(["disconnect", "claude-code"]);
  expect(user.read(CLAUDE)).toBe(text);
});

test("comments stay beside what they were about, also those written since", async () => {
  const user = home(server);
  user.put(GEMINI, '// Mine\n{\n  "theme": "dark" // easier, at night\n}\n');
  await user.cli(["connect", "gemini"]);
  expect(user.read(GEMINI)).toContain('"theme": "dark", // easier, at night\n  "hooks": {');
  user.put(GEMINI, user.read(GEMINI).replace(/\n}\n$/, ',\n  // New\n  "vim": true\n}\n'));
  await user.cli(["disconnect", "gemini"]);
  expect(user.read(GEMINI)).toBe('// Mine\n{\n  "theme": "dark", // easier, at night\n  // New\n  "vim": true\n}\n');
});

test("hooks that were added since, even inside Loopwatch's own group, outlive disconnecting", async () => {
  const user = home(server);
  await user.cli(["connect", "claude-code"]);
  const { hooks } = JSON.parse(user.read(CLAUDE));
  hooks.Stop.push(THEIRS);
  hooks.PreToolUse[0].hooks.push(...THEIRS.hooks);
  user.put(CLAUDE, JSON.stringify({ hooks }));
  await user.cli(["disconnect", "claude-code"]);
  expect(JSON.parse(user.read(CLAUDE))).toEqual({ hooks: { Stop: [THEIRS], PreToolUse: [THEIRS] } });
});

test("hooks of an install that has moved are replaced, not doubled", async () => {
  const user = home(server);
  await user.cli(["connect", "claude-code"]);
  const fresh = user.read(CLAUDE);
  user.put(CLAUDE, fresh.replaceAll("/dist/", "/old/dist/"));
  await user.cli(["connect", "claude-code"]);
  expect(user.read(CLAUDE)).toBe(fresh);
});

test("a file that is a link stays one, with its mode", async () => {
  const user = home(server);
  user.put("dotfiles/claude.json", "{}\n");
  fs.chmodSync(user.path("dotfiles/claude.json"), 0o600);
  fs.mkdirSync(user.path(".claude"));
  fs.symlinkSync(user.path("dotfiles/claude.json"), user.path(CLAUDE));
  await user.cli(["connect", "claude-code"]);
  expect(user.read("dotfiles/claude.json")).toContain("PermissionRequest");
  expect(fs.statSync(user.path(CLAUDE)).mode & 0o777).toBe(0o600);
});

test.each([
  ["cut short", '{\n  "model": "opus",\n  "env": {', /not valid JSON \(.*line 3\)/],
  ["with a comment", '{\n// mine\n"model": "opus"}', /not valid JSON \(.*line 2\)/],
  ["that are a list", "[]", /not a JSON object/],
  ["whose hooks are a list", '{"hooks": []}', /`hooks` is not an object/],
  ["that give hooks twice", '{"hooks": {}, "hooks": {}}', /same key twice/],
  ["in UTF-16", Buffer.from("\uFEFF{}", "utf16le"), /not UTF-8/],
])("settings %s are left alone, with the cause", async (_name, content, cause) => {
  const user = home();
  user.put(CLAUDE, content);
  const { code, stderr } = await user.cli(["connect", "claude-code", "--url", server.url, "--token", AGENT_TOKEN]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).toContain(user.path(CLAUDE));
  expect(fs.readFileSync(user.path(CLAUDE))).toEqual(Buffer.from(content));
  expect(user.read("config/loopwatch/config.json")).toBe("");
});

test("somebody else's plugin of the same name is neither replaced nor deleted", async () => {
  const [user, file] = [home(server), "config/opencode/plugins/loopwatch.js"];
  user.put(file, "export const Mine = () => ({});");
  expect((await user.cli(["connect", "opencode"])).code).toBe(2);
  await user.cli(["disconnect", "opencode"]);
  expect(user.read(file)).toBe("export const Mine = () => ({});");
});

test("a token that the server refuses connects nothing", async () => {
  const user = home();
  const { code, stderr } = await user.cli(["connect", "codex", "--url", server.url, "--token", "not-a-token"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("401")]);
  expect([user.read(".codex/hooks.json"), user.read("config/loopwatch/config.json")]).toEqual(["", ""]);
});

test("a saved token that the server refuses connects nothing either, and the message says what to do", async () => {
  const user = home();
  user.put("config/loopwatch/config.json", JSON.stringify({ url: server.url, token: "of-a-deleted-project" }));
  const { code, stderr } = await user.cli(["connect", "codex"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/401.*`loopwatch connect codex --token TOKEN`/s)]);
  expect(user.read(".codex/hooks.json")).toBe("");
});

test("a server that is out of reach is only a warning", async () => {
  const user = home(await startProxy(server, { intercept: () => ({ status: 502 }) }));
  expect(await user.cli(["connect", "codex"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Cannot reach"),
  });
});

test("two repositories report to their own projects, wherever their agents go", async () => {
  const user = home();
  const person = reviewer(server);
  const [shop, blog] = [uniqueKey("shop"), uniqueKey("blog")];
  const inside = (folder: string, args: string[], options = {}) =>
    user.start(args, { ...options, cwd: user.path(folder) }).done;
  for (const project of [shop, blog]) {
    user.put(`${project}/src/main.ts`, "");
    execFileSync("git", ["init", "--quiet", user.path(project)]);
    await person.call("projects", { name: project });
    const { token } = await person.call(`projects/${project}/tokens`, { name: "agent" });
    await inside(`${project}/src`, ["connect", "claude-code", "--here", "--url", server.url, "--token", token]);
  }
  async function hook(run: string, folder: string, fields: object) {
    const input = JSON.stringify({ session_id: run, cwd: user.path(folder), ...fields });
    await user.startNode([HOOK, "claude-code"], { input, env: { LOOPWATCH_HOOK_WAIT_MS: "30000" } }).done;
  }
  for (const project of [shop, blog])
    await hook(project, project, { hook_event_name: "UserPromptSubmit", prompt: "Go" });
  await hook(blog, shop, { hook_event_name: "PostToolUse", ...bash("ls", "1") });
  await inside(shop, ["idle", "no_work"], { env: { CLAUDE_CODE_SESSION_ID: blog } });
  const runsOf = async (key: string) => (await person.call(`runs?key=${key}`)).items;
  expect(await runsOf(shop)).toMatchObject([{ project: shop }]);
  expect(await runsOf(blog)).toMatchObject([{ project: blog, toolCalls: 1, state: "idle" }]);

  await inside(shop, ["away", "on"]);
  expect((await inside(`${blog}/src`, ["doctor"])).stdout).toMatch(new RegExp(`the project ${blog}\\. .* is away`));
  await inside(blog, ["disconnect", "claude-code", "--here"]);
  expect(Object.keys(JSON.parse(user.read("config/loopwatch/repositories.json")))).toEqual([
    fs.realpathSync(user.path(shop)),
  ]);
});

test.each([[[]], [["--here"]]])("a revoked token's events go only to their own project (%j)", async (flags) => {
  const [user, person, project, run] = [home(), reviewer(server), uniqueKey("shop"), uniqueKey()];
  await person.call("projects", { name: project });
  const newToken = async () => (await person.call(`projects/${project}/tokens`, { name: "agent" })).token;
  const proxy = await startProxy(server);
  const connect = (token: string) => user.cli(["connect", "codex", ...flags, "--url", proxy.url, "--token", token]);
  const old = await newToken();
  await connect(old);
  proxy.faults.intercept = ({ authorization }) => (authorization?.endsWith(old) ? { status: 401 } : undefined);
  await user.cli(["idle", "no_work", "--run", run]);
  const saved = ["config", "repositories"].map((name) => `config/loopwatch/${name}.json`);
  const before = saved.map((name) => user.read(name) || "{}");

  expect((await connect(AGENT_TOKEN)).stderr).toMatch(/another project's.*loopwatch emit/);
  for (const [index, name] of saved.entries()) user.put(name, before[index]);
  expect((await connect(await newToken())).stdout).toContain("are being sent with this one");
  await until(() => user.spooled().length === 0);
  expect((await person.call(`runs?key=${run}`)).items).toMatchObject([{ project, state: "idle" }]);
});

test("a token from the environment is saved with --here, and otherwise said not to be", async () => {
  const user = home(server);
  expect((await user.cli(["connect", "claude-code"])).stderr).toContain("LOOPWATCH_TOKEN was not saved");
  expect((await user.cli(["connect", "claude-code", "--here"])).stdout).toContain("It reports to the project default");
  const saved = Object.values(JSON.parse(user.read("config/loopwatch/repositories.json")));
  expect(saved).toEqual([{ url: server.url, token: AGENT_TOKEN }]);
});

test("Gemini CLI's gate stays through a later connect, until --no-gate", async () => {
  const user = home(server);
  await user.cli(["connect", "gemini", "--gate"]);
  await user.cli(["connect", "gemini"]);
  expect(user.read(GEMINI)).toContain("--gate");
  await user.cli(["connect", "gemini", "--no-gate"]);
  expect(user.read(GEMINI)).not.toContain("--gate");
  await user.cli(["connect", "gemini"]);
  expect(user.read(GEMINI)).not.toContain("--gate");
});
