// The release's own built clients, against today's server.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { bash, conversation, decisionIn } from "../cli/support/harness";
import { reviewer } from "../cli/support/reviewer";
import { workspace } from "../cli/support/workspace";
import { uniqueKey } from "../support/api";
import { exportOf } from "../support/audit";
import { addPerson } from "../support/people";
import { available, onPath } from "../support/programs";
import { shared as server } from "../support/shared";
import { userProject } from "../support/user-project";
import { RELEASE } from "./release";

const person = reviewer(server);
const hasPython = available(onPath("python3"), "Python", "Get it with `apt-get install python3`.");
const answered = (text: string) => ({ outcome: "answered", answers: { answer: [text] } });

describe("its hook", () => {
  test("reports a conversation of Claude Code, and brings it decisions, a steer and a stop", async () => {
    const agent = conversation("claude-code", server, { headless: true, checkout: RELEASE });
    await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
    agent.record({ type: "assistant", message: { id: "m1", usage: { input_tokens: 100, output_tokens: 20 } } });
    await agent.hook("PreToolUse", bash("make", "1"));
    const allowed = agent.hook("PermissionRequest", bash("make"));
    const { id } = await person.asked(agent.run);
    await person.decide(id);
    expect(decisionIn(await allowed)).toEqual({ behavior: "allow" });

    const steer = await person.direct(agent.run, "steer", "Use ninja.");
    const told = await agent.hook("PostToolUse", { ...bash("make", "1"), tool_response: { stdout: "Built." } });
    expect(JSON.stringify(told)).toContain("Use ninja.");
    await person.receipt(agent.run, id);
    await person.receipt(agent.run, steer.id);

    const denied = agent.hook("PermissionRequest", bash("make deploy"));
    await person.decide((await person.asked(agent.run)).id, { outcome: "rejected", note: "Not on a Friday." });
    expect(decisionIn(await denied)).toEqual({ behavior: "deny", message: expect.stringContaining("Friday") });

    await person.direct(agent.run, "stop");
    expect(await agent.hook("PreToolUse", bash("ls", "3"))).toMatchObject({ continue: false });
    await agent.hook("SessionEnd");
    expect(await person.run(agent.run)).toMatchObject({
      title: "Fix the login",
      outcome: "cancelled",
      usage: { outputTokens: 20 },
    });
    expect(agent.spooled()).toEqual([]);
  });

  test.each([
    ["codex", "PermissionRequest", bash("make"), []],
    ["gemini", "BeforeTool", { ...bash("make"), tool_name: "run_shell_command" }, ["--gate"]],
  ])("brings %s a rejection", async (name, event, call, flags) => {
    const agent = conversation(name, server, { headless: true, flags, checkout: RELEASE });
    const told = agent.hook(event, call);
    await person.decide((await person.asked(agent.run)).id, { outcome: "rejected", note: "Not on a Friday." });
    expect(JSON.stringify(await told)).toMatch(/"deny".*Friday/);
  });
});

describe("its command line", () => {
  test("connects, is found sound, and sets whether a person is away", async () => {
    const user = workspace(server, RELEASE);
    expect(await user.cli(["connect", "claude-code"])).toMatchObject({ code: 0 });
    expect(await user.cli(["doctor"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("reaches the server"),
    });
    expect(await user.cli(["away", "off"])).toMatchObject({ code: 0 });
  });

  test("asks, and exits by the answer", async () => {
    const [user, run] = [workspace(server, RELEASE), uniqueKey()];
    const question = user.cli(["ask", "Which store?", "--run", run, "--option", "Postgres", "--option", "Redis"]);
    await person.decide((await person.asked(run)).id, answered("Redis"));
    expect(await question).toMatchObject({ code: 0, stdout: "Redis\n" });

    const id = (await user.cli(["ask", "Deploy?", "--run", run, "--no-wait"])).stdout.trim();
    await person.decide(id, { outcome: "rejected" });
    expect(await user.cli(["wait", id])).toMatchObject({ code: 1, stdout: "rejected\n" });
    expect(await user.cli(["ask", "Anyone?", "--timeout", "1"])).toMatchObject({ code: 3, stdout: "expired\n" });
  });

  test("emits, verifies and says why it is idle, and names an event that is refused", async () => {
    const [user, run] = [workspace(server, RELEASE), uniqueKey()];
    const input = '{"type": "message", "text": "Working."}\n{"type": "verdict", "ok": "perhaps"}\n';
    expect(await user.cli(["emit", "--run", run], { input })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/line 2/i),
    });
    expect(await user.cli(["verify", "--run", run, "--check", "tests=false"])).toMatchObject({ code: 1 });
    expect(await user.cli(["idle", "--run", run, "resource_down", "No database"])).toMatchObject({ code: 0 });
    await person.runIn(run, "idle");
    expect(await person.verdicts(run)).toMatchObject([{ ok: false }]);
    expect(await person.events(run)).toContainEqual(expect.objectContaining({ text: "Working." }));
  });

  test("loops until a person's hint makes the checks pass", async () => {
    const [user, run] = [workspace(server, RELEASE), uniqueKey()];
    const agent = ["sh", "-c", 'grep -q please "$LOOPWATCH_FEEDBACK" && touch fixed'];
    const loop = user.cli(["loop", "--run", run, "--attempts", "1", "--check", "tests=test -e fixed", "--", ...agent]);
    await person.decide((await person.asked(run)).id, answered("Say please"));
    expect(await loop).toMatchObject({ code: 0 });
    await person.runIn(run, "finished");
    expect(await person.run(run)).toMatchObject({ outcome: "succeeded", verified: true });
  });

  test("stops a process that it watches", async () => {
    const run = uniqueKey();
    const watched = workspace(server, RELEASE).cli(["run", "--run", run, "--", "sleep", "600"]);
    await person.direct(run, "stop");
    await watched;
    await person.runIn(run, "finished");
    expect((await person.run(run)).outcome).toBe("cancelled");
  });

  test("imports a transcript", async () => {
    const [user, sessionId] = [workspace(server, RELEASE), uniqueKey()];
    const row = (type: string, message: object) =>
      `${JSON.stringify({ type, sessionId, uuid: uniqueKey(), timestamp: new Date().toISOString(), message })}\n`;
    const reply = { id: "m1", role: "assistant", content: [{ type: "text", text: "Done." }] };
    user.write("past.jsonl", row("user", { role: "user", content: "Fix the login" }) + row("assistant", reply));
    expect(await user.cli(["import", "past.jsonl"])).toMatchObject({ code: 0 });
    expect(await person.run(sessionId)).toMatchObject({ title: "Fix the login" });
  });

  test("verifies today's export of the audit log", async () => {
    const user = workspace(undefined, RELEASE);
    await addPerson(server.url, "viewer");
    await person.decide((await person.ask(uniqueKey())).id);
    user.write("audit.jsonl", await exportOf(server.url));
    expect(await user.cli(["audit", "verify", "audit.jsonl"])).toMatchObject({ code: 0 });
  });
});

const NODE_AGENT = `
import { Loopwatch } from "./sdk.mjs";
const loopwatch = new Loopwatch();
const run = loopwatch.run().start({ title: "Fix the login" });
await run.tool("Bash", { command: "make" }, async () => "Built.");
run.report({ type: "verdict", ok: true, checks: [{ name: "tests", passed: 3, failed: 0 }] });
const action = { tool: "Bash", input: { command: "git push" } };
const answer = await run.ask({ kind: "approval", title: "Push?", action, editable: true });
console.log(answer.outcome, answer.input.command);
const steer = await new Promise((resolve) => run.onDirective(resolve));
console.log(steer.text);
run.finish("succeeded");
await loopwatch.close({ timeoutMs: 120_000 });`;

const PYTHON_AGENT = `
import time
from loopwatch import Loopwatch
client = Loopwatch()
with client.run().start(title="Fix the login") as run:
    with run.tool("Bash", {"command": "make"}) as call:
        call.output = "Built."
    run.report("verdict", ok=True, checks=[{"name": "tests", "passed": 3, "failed": 0}])
    answer = run.ask("Push?", action={"tool": "Bash", "input": {"command": "git push"}}, editable=True)
    print(answer.outcome, answer.input["command"])
    steers = []
    while not steers:
        run.checkpoint(steers.append)
        time.sleep(0.1)
    print(steers[0])
client.flush(120)`;

async function seeThrough(files: Record<string, string>, command: string[]) {
  const run = uniqueKey();
  const { done } = userProject(server.url, files).start(command, { LOOPWATCH_RUN: run });
  const { id } = await person.asked(run);
  await person.decide(id, { outcome: "approved", input: { command: "git push --dry-run" } });
  await person.direct(run, "steer", "Use ninja.");
  expect(await done).toEqual({ code: 0, stdout: "approved git push --dry-run\nUse ninja.\n", stderr: "" });
  expect(await person.run(run)).toMatchObject({
    title: "Fix the login",
    outcome: "succeeded",
    verified: true,
    toolCalls: 1,
  });
  expect((await person.request(id)).deliveredAt).not.toBeNull();
}

const released = (file: string) => fs.readFileSync(path.join(RELEASE, file), "utf8");

test("its SDK reports, asks and is steered", () =>
  seeThrough({ "sdk.mjs": released("dist/sdk/index.mjs"), "main.mjs": NODE_AGENT }, [process.execPath, "main.mjs"]));

test.runIf(hasPython)("its Python file reports, asks and is steered", () =>
  seeThrough({ "loopwatch.py": released("public/loopwatch.py"), "main.py": PYTHON_AGENT }, [
    "python3",
    "-S",
    "main.py",
  ]),
);
