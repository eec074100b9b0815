import { expect, test } from "vitest";
import { useAgent } from "./support/agent";
import { answer, testHeadless } from "./support/in-common";
import { gemini } from "./support/programs";

const { guarded, terminal } = gemini;
const connected = useAgent(gemini);

testHeadless(gemini, connected, { gate: ["--gate"] });

test("with the gate, its terminal is held only while away, it says when it cannot take a reply, and Esc closes a prompt", async () => {
  const agent = await connected({ flags: ["--gate"] });
  await agent.loopwatch("away", "on");
  const questions = [{ question: "Which store?", header: "Store", type: "text" }];
  agent.model.script.push(
    guarded("touch original"),
    { tool: "ask_user", input: { questions } },
    { text: "Shall I proceed?" },
  );
  agent.model.script.push(guarded("touch local"), { text: "Both made." });
  const screen = agent.terminal([...terminal("Make two files"), "--approval-mode", "yolo"]);
  await agent.api.decide((await agent.card()).id, { outcome: "approved", input: { command: "touch edited" } });
  const own = await agent.card(({ title }) => title === "Which store?");
  await agent.api.decide(own.id, { outcome: "answered", answers: { q1: ["SQLite, for now"] } });
  await agent.api.decide(
    (await agent.card(({ title }) => title === "Shall I proceed?")).id,
    answer("Yes, the second too."),
  );

  await agent.card(({ kind }) => kind === "approval");
  expect(["original", "edited"].map(agent.has)).toEqual([false, true]);
  expect(["SQLite, for now", "Yes, the second too."].map(agent.model.heard)).toEqual([true, true]);
  await agent.loopwatch("away", "off");
  await screen.shows("Allow once");
  const atDesk = await agent.card(({ terminalOnly }) => terminalOnly);
  expect([agent.has("local"), (await agent.pending()).length]).toEqual([false, 1]);
  await screen.pressUntil("Enter", () => agent.has("local"));
  expect((await agent.closed(atDesk.id)).closedReason).toBe("Answered at the terminal.");

  await agent.run(({ state }) => state === "idle");
  const { id } = await agent.direct("steer", "Now tidy up.");
  expect(await agent.directiveOutcome(id)).toMatchObject({
    applied: false,
    unsupported: true,
  });

  agent.model.script.push(guarded("touch escaped"));
  await screen.shows("Both made.");
  screen.press("Again");
  await screen.pressUntil("Enter", () => agent.model.script.length === 0);
  const escaped = await agent.card();
  await screen.pressUntil("Escape", () => screen.has("Request cancelled."));
  expect((await agent.closed(escaped.id)).closedReason).toBe("Interrupted at the terminal.");
  await agent.run(({ state }) => state === "idle");
  expect(agent.has("escaped")).toBe(false);
});
