import { expect, test } from "vitest";
import { trustCodexHooks, useAgent } from "./support/agent";
import { answer, testHeadless } from "./support/in-common";
import { codex } from "./support/programs";

const { shell, guarded, headless, terminal } = codex;
const connected = useAgent(codex);

testHeadless(codex, connected);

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
  expect((await agent.api.request(held.id)).status).toBe("withdrawn");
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
