import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../support/process";
import { shared as server } from "../support/shared";
import { bash, conversation } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const eventsOf = async (run: string, type: string) => (await person.events(run)).filter((one) => one.type === type);

const said = (id: string, output_tokens: number, input_tokens = 100) => ({
  type: "assistant",
  message: { id, usage: { input_tokens, cache_read_input_tokens: 40, cache_creation_input_tokens: 10, output_tokens } },
});

test("rows of one message count once, at the final value, however the reads fall", async () => {
  const agent = conversation("claude-code", server);
  agent.record(said("a", 1), said("a", 20), said("b", 1), { type: "cost-state", totalCostUSD: 0.1 });
  await agent.hook("PreToolUse", bash("ls", "1"));
  agent.record(said("b", 30), said("b", 30), { type: "cost-state", totalCostUSD: 0.25 });
  await agent.hook("PreToolUse", bash("pwd", "2"));
  expect((await person.run(agent.run)).usage).toEqual({
    inputTokens: 300,
    outputTokens: 50,
    cacheReadTokens: 80,
    cacheWriteTokens: 20,
    costUsd: 0.25,
    estimatedCostUsd: null,
  });
});

test("a resumed conversation's earlier calls keep their dates, and its last total stands for them all", async () => {
  const agent = conversation("claude-code", server);
  const timestamp = "2026-01-02T03:04:05.000Z";
  const exit = (totalCostUSD: number) => ({ type: "cost-state", totalCostUSD });
  agent.record({ ...said("a", 1), timestamp }, exit(0.1), said("b", 1), exit(0.25));
  await agent.hook("PreToolUse", bash("ls", "1"));
  expect((await eventsOf(agent.run, "usage")).map(({ usedAt }) => usedAt)).toEqual([timestamp, undefined, undefined]);
  expect((await person.run(agent.run)).cost).toMatchObject({ usd: 0.25, partial: false });
});

test("a fork does not count the tokens of the conversation that it copied", async () => {
  const agent = conversation("claude-code", server);
  agent.record(said("old", 500));
  await agent.hook("SessionStart", { source: "fork" });
  agent.record(said("new", 20));
  await agent.hook("PreToolUse", bash("ls", "1"));
  expect((await person.run(agent.run)).usage.outputTokens).toBe(20);
});

test("a growing context, a compaction and a rate limit are reported", async () => {
  const agent = conversation("claude-code", server);
  agent.record(said("a", 1, 159_950));
  await agent.hook("PreToolUse", { ...bash("ls", "1"), context_window: { context_window_size: 200_000 } });
  await agent.hook("PostCompact", { trigger: "auto" });
  await agent.hook("StopFailure", { error: "rate_limit", last_assistant_message: "Try again at 5pm." });
  expect(await eventsOf(agent.run, "context.grew")).toMatchObject([{ text: expect.stringContaining("80%") }]);
  expect(await eventsOf(agent.run, "context.compacted")).toHaveLength(1);
  expect((await person.run(agent.run)).idle).toMatchObject({ reason: "rate_limited" });
});

test.each([
  ["a stop", "cancelled"],
  ["its last turn", "unknown"],
])("what the transcript tells after %s adds tokens, and does not reopen the run", async (_name, outcome) => {
  const agent = conversation("claude-code", server, { headless: true });
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  if (outcome === "cancelled") await person.direct(agent.run, "stop");
  await agent.hook("Stop");
  agent.record({ type: "assistant", message: { ...said("a", 20, 150_000).message, content: "Goodbye." } });
  await agent.hook("SessionEnd");
  expect(await person.run(agent.run)).toMatchObject({ state: "finished", outcome, usage: { outputTokens: 20 } });
});

test("compacting at an idle terminal leaves the run idle", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  await agent.hook("Stop");
  await agent.hook("PostCompact", { trigger: "manual" });
  expect((await person.run(agent.run)).state).toBe("idle");
});

test("an old conversation that is only opened and compacted is no run, which would go silent", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("SessionStart", { source: "resume" });
  await agent.hook("PostCompact", { trigger: "manual" });
  expect((await person.owner.get(`runs?key=${agent.run}`)).body.items).toEqual([]);
});

test("a subagent ends with its conversation", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("UserPromptSubmit", { prompt: "Delegate" });
  await agent.hook("PreToolUse", { ...bash("make", "1"), agent_id: "a1" });
  await agent.hook("SessionEnd");
  expect(await person.run(`${agent.run}:a1`)).toMatchObject({ state: "finished", outcome: "cancelled" });
});

test("a Codex terminal that is closed in the middle of a turn ends its run", async () => {
  // This stand-in for Codex ends as soon as the hook has.
  const agent = conversation("codex", server, { args: ["Build it"] });
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });
  await person.runIn(agent.run, "finished");
  expect((await person.run(agent.run)).summary).toContain("process ended");
});

test("a push is an effect only if it went through", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("PostToolUseFailure", {
    ...bash("git push", "1"),
    error: "Exit code 1\n ! [rejected] main -> main",
  });
  const stderr = "To example.com:shop.git\n   1111111..2222222  main -> main";
  await agent.hook("PostToolUse", { ...bash("git push", "2"), tool_response: { stdout: "", stderr } });
  expect(await eventsOf(agent.run, "effect")).toMatchObject([{ summary: "Pushed main", commit: "2222222" }]);
});

test("ask, emit and idle, called by the agent, find its run", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  const env = { CLAUDE_CODE_SESSION_ID: agent.run };
  await agent.cli(["emit"], { env, input: '{"type": "metric", "name": "score", "value": 3}' });
  await agent.cli(["idle", "needs_person", "No key"], { env });
  expect((await person.run(agent.run)).idle.message).toBe("No key");
  await agent.cli(["ask", "Push?", "--no-wait"], { env });
  expect(await eventsOf(agent.run, "metric")).toHaveLength(1);
  expect(await person.pending(agent.run)).toMatchObject([{ title: "Push?" }]);
});

test.each([
  ["is down", { status: 502 }],
  ["hangs", "hang" as const],
])("while the server %s the agent works on, and nothing is lost", async (_name, fault) => {
  const proxy = await startProxy(server, { intercept: () => fault });
  const agent = conversation("claude-code", proxy, { headless: true, env: { LOOPWATCH_HOOK_WAIT_MS: "" } });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const told = [
    await agent.hook("UserPromptSubmit", { prompt: "Fix the login" }),
    await agent.hook("PreToolUse", bash("env", "1")),
    await agent.hook("PostToolUse", {
      ...bash("env", "1"),
      tool_response: { stdout: `${secret} ${"x ".repeat(1e6)}` },
    }),
    await agent.hook("Stop", { last_assistant_message: "Fixed." }),
  ];
  expect(told).toEqual([null, null, null, null]);
  const spooled = agent.spooled().map((file) => readFileSync(file, "utf8"));
  expect(spooled.join()).not.toContain(secret);
  expect(spooled.join().length).toBeLessThan(64_000);

  proxy.faults.intercept = undefined;
  await agent.cli(["doctor"]);
  expect(await person.run(agent.run)).toMatchObject({ state: "finished", toolCalls: 1, lastWords: "Fixed." });
  expect(agent.spooled()).toEqual([]);
});

test.each(["", "{", "[]", "null", '{"session_id": 7}'])("the payload `%s` blocks nothing but a gate", async (input) => {
  const plain = await conversation("claude-code", server).feed(input).done;
  expect(plain).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("not a JSON object") });
  expect((await conversation("gemini", server, { flags: ["--gate"] }).feed(input).done).code).toBe(2);
});

test("it reports though it can write nothing to disk", async () => {
  const agent = conversation("claude-code", server);
  agent.put("state", "a file where the folder should be");
  await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
  expect((await person.run(agent.run)).title).toBe("Fix the login");
});

test("a command in the background gets its result from the notification, and counts once", async () => {
  const agent = conversation("claude-code", server);
  const file = join(tempFolder("tasks"), "b7.output");
  writeFileSync(file, "2 failed");
  const call = bash("npm test", "1");
  agent.record({ type: "assistant", message: { id: "m1", content: [{ type: "tool_use", id: "1" }] } });
  await agent.hook("PreToolUse", call);
  await agent.hook("PostToolUse", { ...call, tool_response: { stdout: "", backgroundTaskId: "b7" } });
  expect(await eventsOf(agent.run, "tool.finished")).toMatchObject([{ kind: "run", batch: "m1", status: "running" }]);
  const prompt = `<task-notification><task-id>b7</task-id><output-file>${file}</output-file><status>failed</status><summary>It failed with exit code 1</summary></task-notification>`;
  await agent.hook("UserPromptSubmit", { prompt });
  const last = (await eventsOf(agent.run, "tool.finished")).at(-1);
  expect(last).toMatchObject({
    call: "1",
    input: { command: "npm test" },
    batch: "m1",
    exitCode: 1,
    output: "2 failed",
  });
  expect([last.status, (await person.run(agent.run)).toolCalls]).toEqual([undefined, 1]);
  expect(await eventsOf(agent.run, "message")).toEqual([]);
});

test("a side question does not count the tokens of the conversation that it repeats", async () => {
  const agent = conversation("claude-code", server);
  const aside = (row) => ({ ...row, isSidechain: true, agentId: "aside_question-1" });
  agent.record(...[said("old", 500), { type: "user", message: { content: "Why?" } }, said("new", 20)].map(aside));
  await agent.hook("PreToolUse", bash("ls", "1"));
  expect((await person.run(agent.run)).usage.outputTokens).toBe(20);
});
