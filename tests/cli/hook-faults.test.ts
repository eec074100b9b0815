import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { removeFolder, until } from "../support/process";
import { shared as server } from "../support/shared";
import { bash, conversation } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
type Agent = ReturnType<typeof conversation>;
const gated = { ...bash("make"), tool_name: "run_shell_command" };

const removeState = (agent: Agent) => removeFolder(agent.path("state"));

function blockState(agent: Agent) {
  removeState(agent);
  agent.put("state", "a file where the folder should be");
}

function emptyFiles(agent: Agent, kind: string) {
  const names = readdirSync(agent.path("state"), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => basename(name).startsWith(`${kind}.`));
  expect(files).not.toEqual([]);
  for (const name of files) writeFileSync(join(agent.path("state"), name), "");
}

describe.each([
  ["cannot be written", blockState],
  ["were deleted", removeState],
  ["are corrupt", (agent: Agent) => emptyFiles(agent, "control")],
])("when the hook's files %s", (_name, damage) => {
  async function told(kind: string) {
    const asked: string[] = [];
    const proxy = await startProxy(server, { intercept: ({ path }) => void asked.push(path) });
    const agent = conversation("claude-code", proxy);
    await agent.hook("UserPromptSubmit", { prompt: "Build it" });
    await person.direct(agent.run, kind);
    await agent.hook("PostToolUse", bash("ls", "1"));
    damage(agent);
    return { agent, isHeld: () => asked.some((path) => path.includes("/directives")) };
  }

  test("a stop still refuses the next tool", async () => {
    const { agent } = await told("stop");
    expect(await agent.hook("PreToolUse", bash("make", "2"))).toMatchObject({
      hookSpecificOutput: { permissionDecision: "deny" },
    });
    expect((await person.run(agent.run)).outcome).toBe("cancelled");
    await agent.hook("UserPromptSubmit", { prompt: "Go on after all" });
    expect(await agent.hook("PreToolUse", bash("make", "3"))).toBeNull();
  });

  test("a pause still holds it, until the resume", async () => {
    const { agent, isHeld } = await told("pause");
    const next = agent.hook("PreToolUse", bash("make", "2"));
    await until(() => isHeld() || next.child.exitCode !== null);
    expect(next.child.exitCode).toBeNull();
    await person.direct(agent.run, "resume");
    expect(await next).toBeNull();
    expect(await agent.hook("PreToolUse", bash("make", "3"))).toBeNull();
  });
});

test("a stop arrives though every reply to the hook's events is lost", async () => {
  const proxy = await startProxy(server, { dropReply: ({ path }) => path.endsWith("/events") });
  const agent = conversation("claude-code", proxy);
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });
  await person.direct(agent.run, "stop");
  expect(await agent.hook("PreToolUse", bash("make", "1"))).toMatchObject({
    hookSpecificOutput: { permissionDecision: "deny" },
  });
});

test.each(["Stop", "SessionEnd"])("what %s could not send arrives with no later hook", async (event) => {
  const proxy = await startProxy(server);
  const agent = conversation("claude-code", proxy);
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });
  proxy.faults.intercept = () => ({ status: 503 });
  await agent.hook(event);
  proxy.faults.intercept = undefined;
  await until(() => agent.spooled().length === 0);
  expect((await person.run(agent.run)).state).toBe(event === "Stop" ? "idle" : "finished");
});

test("Keep going sends nobody back when it cannot record that it did", async () => {
  const set = (keepGoing: boolean) => person.owner.call("PATCH", "projects/default/settings", { keepGoing });
  await set(true);
  onTestFinished(async () => void (await set(false)));
  const agent = conversation("codex", server, { headless: true });
  blockState(agent);
  expect(await agent.hook("Stop")).toBeNull();
});

test.each([
  "<html>Sign in</html>",
  '{"status": "approved", "away": true, "items": 1, "rejected": 1}',
  '{"status": "decided", "decision": {"outcome": "maybe", "by": {}}, "away": true, "items": [], "rejected": [], "runs": []}',
])("the reply `%s` opens no gate", async (body) => {
  const other = createServer((_request, response) => response.end(body));
  await new Promise<void>((resolve) => other.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void other.close());
  const url = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
  const told = await conversation("gemini", { url }, { flags: ["--gate"] }).hook("BeforeTool", gated);
  expect(told.decision).toMatch(/^(?:ask|deny)$/);
});

test("a gate that ends without a word still gives Gemini CLI what it takes for a denial", async () => {
  const agent = conversation("gemini", server);
  await agent.cli(["connect", "gemini", "--gate"]);
  const { command } = JSON.parse(readFileSync(agent.path(".gemini/settings.json"), "utf8")).hooks.BeforeTool[0]
    .hooks[0];
  agent.put("die.cjs", "process.exit(1)");
  const shell = `process.exit(require("node:child_process").spawnSync("sh", ["-c", process.argv[1]], {stdio: "inherit"}).status)`;
  const { done } = agent.startNode(["-e", shell, `NODE_OPTIONS=--require=${agent.path("die.cjs")} ${command}`]);
  expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining("Nobody approved") });
});
