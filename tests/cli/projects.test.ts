import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { claudeCodeRecords } from "@/lib/harnesses/claude-code/fixtures";
import { uniqueKey } from "../support/api";
import { CLI, until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { bash, HOOK, home } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const tokenFor = async (project: string) => (await person.call(`projects/${project}/tokens`, { name: "agent" })).token;
const runsOf = async (key: string) => (await person.call(`runs?key=${key}`)).items;

async function newProject() {
  const name = uniqueKey("project");
  await person.call("projects", { name });
  return { name, token: await tokenFor(name) };
}

/** A machine with a project of its own, the repository `shop`, and that repository's worktree `branch`. */
async function machine(url = server.url) {
  const [user, usual, shop] = [home(), await newProject(), await newProject()];
  const env = { LOOPWATCH_HOOK_WAIT_MS: "30000", LOOPWATCH_MACHINE_NAME: uniqueKey("laptop") };
  user.put("config/loopwatch/config.json", JSON.stringify({ url, token: usual.token }));
  user.put("shop/src/main.ts", "");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: user.path("shop") });
  git("init", "--quiet");
  git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "-m", "Start");
  git("worktree", "add", "--quiet", "../branch");
  const cli = (folder: string, ...args: string[]) => user.cli(args, { cwd: user.path(folder), env });
  function hook(run: string, folder: string, fields: object) {
    const input = JSON.stringify({ session_id: run, cwd: user.path(folder), ...fields });
    return user.startNode([HOOK, "claude-code"], { input, env }).done;
  }
  async function begin(folder: string) {
    const run = uniqueKey();
    await hook(run, folder, { hook_event_name: "UserPromptSubmit", prompt: "Go" });
    return run;
  }
  const step = (run: string, folder: string) =>
    hook(run, folder, { hook_event_name: "PostToolUse", ...bash("ls", uniqueKey()) });
  const hosts = async () =>
    (await person.call("hosts")).items.filter(({ name }) => name === env.LOOPWATCH_MACHINE_NAME);
  return { user, usual, shop, cli, begin, step, hosts };
}

test("a project is set from any worktree, listed and removed, and no conversation changes project", async () => {
  const { user, usual, shop, cli, begin, step } = await machine();
  const before = await begin("shop");
  expect((await cli("branch", "project", "set", "--token", shop.token)).stdout).toContain(`the project ${shop.name}`);
  await cli("shop", "disconnect", "claude-code", "--here");
  expect((await cli("shop/src", "project", "list")).stdout).toMatch(
    new RegExp(`/shop \\(you are here\\): ${shop.name} at .*\nEvery other folder: ${usual.name} at`),
  );
  expect((await cli("", "doctor")).stdout).toMatch(new RegExp(`ok +The token of .*/shop: .* ${shop.name}`));
  const [inside, inWorktree] = [await begin("shop/src"), await begin("branch")];
  rmSync(user.path("branch"), { recursive: true });
  await step(before, "shop");
  await step(inWorktree, "");

  expect((await cli("shop", "project", "remove", "mistyped")).code).toBe(2);
  expect((await cli("shop/src", "project", "remove")).stdout).toContain(usual.name);
  await step(inside, "shop");
  await cli("", "idle", "no_work", "--run", inside);
  expect(await runsOf(before)).toMatchObject([{ project: usual.name, toolCalls: 1 }]);
  expect(await runsOf(inWorktree)).toMatchObject([{ project: shop.name, toolCalls: 1 }]);
  expect(await runsOf(inside)).toMatchObject([{ project: shop.name, toolCalls: 1, state: "idle" }]);
  expect(await runsOf(await begin("shop"))).toMatchObject([{ project: usual.name }]);
});

test("a refused token, or a folder outside any repository, changes nothing", async () => {
  const { user, cli } = await machine();
  const refusal = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });
  expect(await cli("shop", "project", "set", "--token", "wrong")).toMatchObject(refusal("Nothing was changed"));
  expect(await cli("", "project", "set", "--token", AGENT_TOKEN)).toMatchObject(refusal("inside the git repository"));
  expect(user.read("config/loopwatch/repositories.json")).toBe("");
});

test("what a loop's agent reports from another folder goes to the loop's project", async () => {
  const { shop, cli } = await machine();
  await cli("shop", "project", "set", "--token", shop.token);
  const key = uniqueKey();
  const agent = `cd .. && echo '{"type":"message","text":"From outside"}' | "${process.execPath}" "${CLI}" emit`;
  await cli("shop", "loop", "--run", key, "--check", "ok=true", "--", "sh", "-c", agent);
  const runs = await until(async () => {
    const found = await runsOf(key);
    return found.some(({ lastWords }) => lastWords === "From outside") && found;
  });
  expect(runs).toMatchObject([{ project: shop.name }]);
});

test("Away and a typed prompt count for every project of the machine", async () => {
  const { shop, cli, begin, hosts } = await machine();
  await cli("", "away", "on", "--after", "20");
  await cli("shop", "project", "set", "--token", shop.token);
  expect(await hosts()).toMatchObject(Array(2).fill({ away: true, awayAfterMinutes: 20 }));
  await cli("", "away", "off");
  const before = await hosts();
  expect(before).toMatchObject(Array(2).fill({ away: false }));
  await begin("shop");
  await until(async () => (await hosts()).every(({ presentAt }, index) => presentAt > before[index].presentAt));
});

test("a new token for the same project takes over its conversations and waiting attachments", async () => {
  const proxy = await startProxy(server);
  const { user, shop, cli, begin, step } = await machine(proxy.url);
  await cli("shop", "project", "set", "--token", shop.token);
  const run = await begin("shop");
  proxy.faults.intercept = ({ authorization }) => (authorization?.endsWith(shop.token) ? { status: 401 } : undefined);
  user.put("note.txt", uniqueKey());
  const id = (await cli("", "attach", "note.txt", "--run", run)).stdout.trim();
  expect(readdirSync(user.path("state"), { recursive: true }).join()).toContain(`.attachments/${id}`);
  await cli("shop", "project", "set", "--token", await tokenFor(shop.name));
  await step(run, "");
  await until(async () => (await person.owner.get(`attachments/${id}`)).status === 200, "the attachment");
  expect(await runsOf(run)).toMatchObject([{ project: shop.name, toolCalls: 1 }]);
});

test("the machine's history is imported a project at a time", async () => {
  const { user, shop, usual, cli } = await machine();
  await cli("shop", "project", "set", "--token", shop.token);
  const [inside, outside] = [uniqueKey(), uniqueKey()];
  for (const [key, folder] of Object.entries({ [inside]: "branch", [outside]: "" })) {
    const rows = claudeCodeRecords(key).map((row) => JSON.stringify({ ...row, cwd: user.path(folder) }));
    user.put(`.claude/projects/any/${key}.jsonl`, rows.join("\n"));
  }
  expect((await cli("", "import", "--local")).stderr).toMatch(/Leaving out 1 file of another project.*shop/);
  await cli("shop", "import", "--local");
  expect(await runsOf(inside)).toMatchObject([{ project: shop.name }]);
  expect(await runsOf(outside)).toMatchObject([{ project: usual.name }]);
});

test("checks that are given run though the saved ones cannot be read", async () => {
  const { user, cli } = await machine();
  user.put("config/loopwatch/checks.json", "{");
  const { code, stderr } = await cli("shop", "verify", "--check", "ok=true");
  expect([code, stderr]).toEqual([0, expect.stringContaining("checks.json: it is not valid JSON")]);
  expect((await cli("shop", "verify")).code).toBe(2);
});
