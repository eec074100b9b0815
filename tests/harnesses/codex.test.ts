import fs from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/process";
import { trustCodexHooks, useAgent } from "./support/agent";
import { testImages } from "./support/images";
import { answer, testHeadless } from "./support/in-common";
import { testUsageLimits } from "./support/out-of-quota";
import { codex } from "./support/programs";
import { testReview } from "./support/review";
import { openAiLimit } from "./support/usage-limits";

const { shell, guarded, headless, terminal } = codex;
const connected = useAgent(codex);

testHeadless(codex, connected);
testImages(codex, connected, (path) => ({ tool: "view_image", input: { path } }));
testReview(codex, connected);
testUsageLimits(codex, connected, openAiLimit);

test("doctor says that Codex does not trust the hooks, until it does", async () => {
  const agent = await connected({ trust: false });
  expect(await agent.loopwatch("doctor")).toMatchObject({
    code: 1,
    output: expect.stringContaining("does not trust the hooks yet"),
  });
  await trustCodexHooks(agent);
  await agent.loopwatch("connect", "codex");
  expect((await agent.loopwatch("doctor")).code).toBe(0);
});

test("its own question is answered, and a subagent is a child run with its own calls and tokens", async () => {
  const agent = await connected();
  const options = ["Postgres", "Redis"].map((label) => ({ label, description: label }));
  const questions = [{ id: "store", header: "Store", question: "Which store?", options }];
  const ofChild = [shell("touch inner"), { text: "Made it." }];
  // Parent and child call the model side by side.
  const either = async (request: string) => {
    const targets = /agent_id\W+([0-9a-f-]{36})/.exec(request)?.slice(1);
    if (targets) return { namespace: "multi_agent_v1", tool: "wait_agent", input: { targets } };
    return ofChild.shift() ?? { text: "Done." };
  };
  agent.model.script.push(
    { namespace: "message_user", tool: "request_user_input", input: { questions } },
    { namespace: "multi_agent_v1", tool: "spawn_agent", input: { message: "Make a file" } },
    either,
    either,
    either,
  );
  const done = agent.start(headless("Delegate"));
  await agent.api.decide((await agent.card()).id, { outcome: "answered", answers: { q1: ["SQLite, for now"] } });
  await done;
  expect([agent.model.heard("SQLite, for now"), agent.has("inner")]).toEqual([true, true]);
  const parent = await agent.run();
  const child = (await agent.ownRuns()).find(({ id }) => id !== parent.id);
  expect(child).toMatchObject({ parent: parent.key, state: "finished", toolCalls: 1, lastWords: "Made it." });
  expect(parent.usage.inputTokens + child.usage.inputTokens).toBe(agent.model.usage().inputTokens);
});

test("its terminal is held only while away, a reply reaches a turn that has ended, and a failure of the API is seen", async () => {
  const agent = await connected();
  await agent.loopwatch("away", "on");
  agent.model.script.push(guarded("touch remote"), { text: "Shall I proceed?" }, guarded("touch local"), {
    text: "Both made.",
  });
  const screen = agent.terminal(terminal("Make two files"));
  await agent.api.decide((await agent.card()).id);
  const question = await agent.card(({ kind }) => kind === "question");
  expect([agent.has("remote"), question.title]).toEqual([true, "Shall I proceed?"]);
  await agent.api.decide(question.id, answer("Yes, the second too."));

  const held = await agent.card(({ kind }) => kind === "approval");
  expect(agent.model.heard("Yes, the second too.")).toBe(true);
  await agent.loopwatch("away", "off");
  const atDesk = await agent.card(({ terminalOnly }) => terminalOnly);
  expect((await agent.closed(held.id)).status).toBe("withdrawn");
  await screen.shows("Yes, proceed");
  await screen.pressUntil("Enter", () => agent.has("local"));
  expect((await agent.closed(atDesk.id)).closedReason).toBe("Answered at the terminal.");

  await agent.run(({ state }) => state === "idle");
  agent.model.script.push({ status: 400 });
  const { id } = await agent.direct("steer", "Now tidy up.");
  expect((await agent.directiveOutcome(id)).note).toBeUndefined();
  await agent.soon(() => agent.model.heard("Now tidy up."), "the reply to reach the model");
  expect((await agent.run(({ idle }) => idle?.reason === "resource_down")).idle.message).toContain("API failed");
});

test("a command that outlasts its call gets its whole output and exit code", async () => {
  const agent = await connected();
  const cmd = "echo begun; read line; echo 2 failed; exit 1";
  agent.model.script.push({ tool: "exec_command", input: { cmd, tty: true, yield_time_ms: 300 } }, async (request) => ({
    tool: "write_stdin",
    input: { session_id: Number(/session ID (\d+)/.exec(request)?.[1]), chars: "\n", yield_time_ms: 30_000 },
  }));
  await agent.start(headless("Run the tests"));
  expect((await agent.run(({ state }) => state === "finished")).toolCalls).toBe(1);
  expect((await agent.events("tool.finished")).at(-1)).toMatchObject({
    input: { command: cmd },
    kind: "run",
    exitCode: 1,
    output: expect.stringMatching(/begun.*2 failed/s),
  });
});

test("its own reviewer goes first, and doctor tells a second terminal that it would get the first one's variables", async () => {
  const agent = await connected();
  await agent.loopwatch("away", "on");
  const config = `${agent.home}/.codex/config.toml`;
  fs.writeFileSync(config, `approvals_reviewer = "auto_review"\n${fs.readFileSync(config, "utf8")}`);
  const verdict = { outcome: "allow", risk_level: "low", user_authorization: "high", rationale: "It was asked for." };
  agent.model.reviewWith(JSON.stringify(verdict));
  agent.model.script.push(guarded("touch reviewed"));
  agent.terminal(terminal("Make a file"));
  expect([(await agent.card()).kind, agent.has("reviewed")]).toEqual(["question", true]);

  expect(await agent.start(["loopwatch", "doctor"], { LOOPWATCH_UNATTENDED: "1" })).toMatchObject({
    code: 1,
    output: expect.stringContaining("differs from this one in LOOPWATCH_UNATTENDED. Start `codex --no-daemon`"),
  });
});

test("with macOS imitated, a prompt that begins like a subcommand is still at a terminal", async () => {
  const agent = await connected();
  agent.env.NODE_OPTIONS = `--require "${ROOT}/tests/support/as-macos.cjs"`;
  agent.model.script.push({ text: "Looks fine." });
  agent.terminal(["codex", "--no-daemon", "review my changes"]);
  expect(await agent.run(({ lastWords }) => lastWords)).toMatchObject({ unattended: false, outcome: null });
});
