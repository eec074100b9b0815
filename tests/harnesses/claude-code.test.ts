import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useAgent } from "./support/agent";
import { testImages } from "./support/images";
import { answer, testHeadless } from "./support/in-common";
import { testUsageLimits } from "./support/out-of-quota";
import { claudeCode, write } from "./support/programs";
import { testReview } from "./support/review";
import { anthropicLimit } from "./support/usage-limits";

const { shell, guarded, headless, terminal } = claudeCode;
const connected = useAgent(claudeCode);

testHeadless(claudeCode, connected);
testImages(claudeCode, connected, (file_path) => ({ tool: "Read", input: { file_path } }));
testReview(claudeCode, connected);
testUsageLimits(claudeCode, connected, anthropicLimit);

test("an edit runs in place of the original, and is not offered where an `ask` rule would refuse it", async () => {
  const agent = await connected();
  const settings = `${agent.home}/.claude/settings.json`;
  const before = JSON.parse(fs.readFileSync(settings, "utf8"));
  write(settings, { ...before, permissions: { ask: ["Bash(mkdir *)"] } });
  agent.model.script.push(guarded("touch original"), shell("mkdir asked"));
  const done = agent.start(headless("Make a file"));
  const first = await agent.card();
  await agent.api.decide(first.id, { outcome: "approved", input: { command: "touch edited" }, note: "A better name." });
  const second = await agent.card(({ id }) => id !== first.id);
  expect(second.editable).toBe(false);
  await agent.api.decide(second.id);
  await done;
  expect(["original", "edited", "asked"].map(agent.has)).toEqual([false, true, true]);
  expect(agent.model.heard("A better name.")).toBe(true);
});

test("a subagent is a child run with its own calls and tokens, a fork counts only its own, and a compaction is reported", async () => {
  const agent = await connected();
  const input = {
    description: "Look around",
    prompt: "Make a file",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  agent.model.script.push({ tool: "Agent", input }, shell("touch inner"), { text: "Made it." });
  await agent.start(headless("Delegate"));
  const parent = await agent.run();
  const child = (await agent.ownRuns()).find(({ id }) => id !== parent.id);
  expect(child).toMatchObject({ parent: parent.key, state: "finished", toolCalls: 1, lastWords: "Made it." });
  expect(parent.toolCalls).toBe(1);
  expect(parent.usage.inputTokens + child.usage.inputTokens).toBe(agent.model.usage().inputTokens);

  await agent.start([...claudeCode.resume(parent.key, "Try another way"), "--fork-session"]);
  const runs = await agent.ownRuns();
  expect(runs.reduce((sum, { usage }) => sum + usage.inputTokens, 0)).toBe(agent.model.usage().inputTokens);
  expect(runs.find(({ title }) => title === "Try another way").usage.costUsd).toBeNull();

  await agent.start(claudeCode.resume(parent.key, "/compact"));
  const compactions = (await agent.api.events(parent.key)).filter(({ type }) => type === "context.compacted");
  expect(compactions).toMatchObject([{ trigger: "manual" }]);
  expect((await agent.api.run(parent.key)).state).toBe("finished");
});

test("a request whose agent is killed says so", async () => {
  const agent = await connected();
  agent.model.script.push(guarded("touch never"));
  const { child } = agent.start(headless("Make a file"));
  const card = await agent.card();
  child.kill("SIGKILL");
  expect(await agent.closed(card.id)).toMatchObject({
    status: "withdrawn",
    closedReason: expect.stringMatching(/process ended|stopped waiting/),
  });
  expect(agent.has("never")).toBe(false);
});

test("at a terminal either side can answer, and a reply reaches a turn that has ended", async () => {
  const agent = await connected();
  const questions = [
    {
      question: "Which store?",
      header: "Store",
      multiSelect: false,
      options: ["Postgres", "Redis"].map((label) => ({ label, description: label })),
    },
  ];
  agent.model.script.push(
    guarded("touch local"),
    guarded("touch remote"),
    { tool: "AskUserQuestion", input: { questions } },
    { text: "Shall I proceed?" },
  );
  const screen = agent.terminal(terminal("Make two files"));
  const local = await agent.card();
  await screen.shows("Do you want to proceed?");
  await screen.pressUntil("Enter", () => agent.has("local"));
  expect(await agent.closed(local.id)).toMatchObject({
    status: "withdrawn",
    closedReason: "Answered at the terminal.",
  });
  await agent.api.decide((await agent.card()).id);
  const question = await agent.card(({ kind }) => kind === "question");
  expect([agent.has("remote"), question.title]).toEqual([true, "Which store?"]);
  await agent.api.decide(question.id, { outcome: "answered", answers: { q1: ["SQLite, for now"] } });
  expect(await agent.run(({ state }) => state === "idle")).toMatchObject({
    lastWords: "Shall I proceed?",
    unattended: false,
    findings: [],
  });
  expect(agent.model.heard("SQLite, for now")).toBe(true);

  await agent.loopwatch("away", "on");
  agent.model.script.push({ text: "Merged. Shall I deploy?" }, { text: "Deployed." });
  await agent.direct("steer", "Yes, merge it.");
  const next = await agent.card();
  expect([next.title, agent.model.heard("Yes, merge it.")]).toEqual(["Shall I deploy?", true]);
  await agent.api.decide(next.id, answer("To staging only."));
  const last = await agent.card(({ id }) => id !== next.id);
  expect(agent.model.heard("To staging only.")).toBe(true);
  await agent.loopwatch("away", "off");
  expect((await agent.closed(last.id)).status).toBe("withdrawn");
  await agent.run(({ state, usage }) => state === "idle" && usage.inputTokens === agent.model.usage().inputTokens);
});

test("a plan is shown whole, approving it leaves plan mode, and closing the terminal ends the run", async () => {
  const agent = await connected();
  const plan = "# Plan\n\n1. Make the file.\n";
  const writePlan = async (request: string) => ({
    tool: "Write",
    input: { file_path: /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(request)?.[0], content: plan },
  });
  agent.model.script.push(
    writePlan,
    { tool: "ExitPlanMode", input: {} },
    { tool: "Write", input: { file_path: `${agent.repo}/planned`, content: "x" } },
    () => new Promise(() => {}),
  );
  const screen = agent.terminal(["claude", "Plan it", "--permission-mode", "plan"]);
  const card = await agent.card();
  expect(card).toMatchObject({ title: "Go ahead with this plan?", action: { input: { plan } }, editable: false });
  await agent.api.decide(card.id);
  const edit = await agent.card(({ id }) => id !== card.id);
  expect(edit.title).toBe("Write planned?");
  await agent.api.decide(edit.id);
  await agent.soon(() => agent.has("planned"), "the planned file");
  await agent.soon(() => agent.model.script.length === 0, "the next call of the model");
  screen.close();
  expect(await agent.run(({ state }) => state === "finished")).toMatchObject({ outcome: "cancelled", findings: [] });
});

test("a command that outlasts its call gets its output and exit code, and a person's refusal is no failure", async () => {
  const agent = await connected();
  const command = "sh -c 'echo 2 failed; exit 1'";
  agent.model.script.push(
    { tool: "Bash", input: { command, run_in_background: true } },
    claudeCode.guarded("touch no"),
  );
  const done = agent.start(claudeCode.headless("Run the tests"));
  await agent.api.decide((await agent.card()).id, { outcome: "rejected" });
  await done;
  const results = async () => [
    ...new Map((await agent.events("tool.finished")).map((one) => [one.call, one])).values(),
  ];
  await agent.soon(async () => (await results()).some(({ exitCode }) => exitCode), "the command's result");
  expect(await results()).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: "run", exitCode: 1, output: expect.stringContaining("2 failed") }),
      expect.objectContaining({ kind: "run", status: "declined" }),
    ]),
  );
});

const askingServer = { command: process.execPath, args: [join(import.meta.dirname, "support", "asking-server.mjs")] };
const withMcp = [
  "--allowedTools",
  "mcp__cloud",
  "--mcp-config",
  JSON.stringify({ mcpServers: { cloud: askingServer } }),
];
const deploy = { tool: "mcp__cloud__deploy", input: {} };
const everyMinute = { tool: "CronCreate", input: { cron: "* * * * *", prompt: "Look at the queue" } };

test("`-p` with an editor's entrypoint exits, and an MCP server's form is asked until the answer fits", async () => {
  const agent = await connected();
  agent.model.script.push(deploy, everyMinute);
  const done = agent.start([...headless("Deploy"), ...withMcp], { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" });
  const first = await agent.card();
  expect(first.title).toBe("cloud asks: Where to?");
  await agent.api.decide(first.id, { outcome: "answered", answers: { q1: ["eu"], q2: ["many"] } });
  const second = await agent.card(({ id }) => id !== first.id);
  expect(second.context).toContain("“replicas” needs a whole number.");
  await agent.api.decide(second.id, { outcome: "answered", answers: { q1: ["eu"], q2: ["3"] } });
  expect([(await done).code, agent.model.heard("accept string:eu,number:3")]).toEqual([0, true]);
  expect(await agent.run()).toMatchObject({ state: "finished", outcome: "unknown", unattended: true });
});

test("a plan keeps the earlier mode, a form is left to the desk, and Away holds no turn that its own work will wake", async () => {
  const agent = await connected();
  const job = {
    command: "sh -c 'until test -e go; do sleep 0.1; done'",
    description: "Build",
    run_in_background: true,
  };
  agent.model.script.push(
    { tool: "EnterPlanMode", input: {} },
    { tool: "ExitPlanMode", input: {} },
    { tool: "Write", input: { file_path: `${agent.repo}/new.txt`, content: "x" } },
    deploy,
    { tool: "Bash", input: job },
    { text: "Building." },
  );
  const screen = agent.terminal(["claude", "Ship it", "--permission-mode", "acceptEdits", ...withMcp]);
  await agent.api.decide((await agent.card()).id);
  const form = await agent.card(({ terminalOnly }) => terminalOnly);
  expect(agent.has("new.txt")).toBe(true);
  await agent.loopwatch("away", "on");
  await screen.shows("Where to?");
  await screen.pressUntil("Escape", () => agent.model.script.length < 2);
  expect((await agent.closed(form.id)).closedReason).toBe("Answered at the terminal.");

  const waiting = { state: "idle", review: { status: "none" }, findings: [] };
  expect(await agent.run(({ idle }) => idle?.message === "Running: Build")).toMatchObject(waiting);
  agent.model.script.push({ tool: "CronCreate", input: { cron: "0 0 1 1 *", prompt: "Renew" } });
  write(`${agent.repo}/go`, "");
  expect(await agent.run(({ idle }) => idle?.message === "Scheduled: Renew")).toMatchObject(waiting);
  expect(await agent.pending()).toEqual([]);
});

// A schedule fires once a minute at most.
test.runIf(process.env.LOOPWATCH_TEST_SLOW)(
  "a schedule fires while away, and not after a stop",
  { timeout: 240_000 },
  async () => {
    const agent = await connected();
    await agent.loopwatch("away", "on");
    agent.model.script.push(everyMinute, { text: "Set." }, { text: "The queue is empty." });
    const screen = agent.terminal(terminal("Watch the queue"));
    await agent.run(({ idle, lastWords }) => idle?.background && lastWords === "The queue is empty.");
    await agent.direct("stop");
    const calls = agent.model.requests.length;
    await screen.shows("stopped this run in Loopwatch");
    expect([(await agent.run()).outcome, agent.model.requests.length]).toEqual(["cancelled", calls]);
  },
);
