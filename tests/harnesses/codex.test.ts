import { expect, test } from "vitest";
import { trustCodexHooks, useAgent } from "./support/agent";
import { answer, testHeadless } from "./support/in-common";
import { codex } from "./support/programs";

const { guarded, terminal } = codex;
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

test("its terminal is held only while away, and a reply reaches a turn that has ended", async () => {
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
  const { id } = await agent.direct("steer", "Now tidy up.");
  expect((await agent.directiveOutcome(id)).note).toBeUndefined();
  await agent.soon(() => agent.model.heard("Now tidy up."), "the reply to reach the model");
});
