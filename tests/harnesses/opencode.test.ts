import { expect, test } from "vitest";
import { useAgent } from "./support/agent";
import { testImages } from "./support/images";
import { answer, testHeadless } from "./support/in-common";
import { opencode } from "./support/programs";
import { testReview } from "./support/review";

const { shell, guarded, terminal } = opencode;
const connected = useAgent(opencode);

testHeadless(opencode, connected);
testImages(opencode, connected, (filePath) => ({ tool: "read", input: { filePath } }));
testReview(opencode, connected);

test("at a terminal either side can answer, a subagent is a child run, and a reply reaches a turn that has ended", async () => {
  const agent = await connected();
  const questions = [
    {
      question: "Which store?",
      header: "Store",
      options: ["Postgres", "Redis"].map((label) => ({ label, description: label })),
    },
  ];
  const task = { tool: "task", input: { description: "Look around", prompt: "Make a file", subagent_type: "general" } };
  agent.model.script.push(guarded("touch local"), guarded("touch remote"), guarded("touch rejected"), {
    tool: "question",
    input: { questions },
  });
  agent.model.script.push(task, shell("touch inner"), { text: "Made it." }, { text: "Shall I proceed?" });
  const screen = agent.terminal(terminal("Make some files"));
  const local = await agent.card();
  await screen.shows("Allow once");
  screen.press("Enter");
  expect((await agent.closed(local.id)).closedReason).toBe("Answered at the terminal.");
  await agent.api.decide((await agent.card(({ title }) => title.includes("remote"))).id);
  await agent.api.decide((await agent.card(({ title }) => title.includes("rejected"))).id, {
    outcome: "rejected",
    note: "Not that one.",
  });
  const question = await agent.card(({ kind }) => kind === "question");
  await agent.api.decide(question.id, { outcome: "answered", answers: { q1: ["SQLite, for now"] } });
  const run = await agent.run(({ state }) => state === "idle");
  expect(["local", "remote", "rejected"].map(agent.has)).toEqual([true, true, false]);
  expect(["Not that one.", "SQLite, for now"].map(agent.model.heard)).toEqual([true, true]);
  expect(await agent.ownRuns()).toContainEqual(
    expect.objectContaining({ parent: run.key, state: "finished", toolCalls: 1, lastWords: "Made it." }),
  );

  await agent.loopwatch("away", "on");
  agent.model.script.push({ text: "Merged. Shall I deploy?" });
  await agent.direct("steer", "Yes, merge it.");
  const next = await agent.card();
  expect([next.title, agent.model.heard("Yes, merge it.")]).toEqual(["Shall I deploy?", true]);
  await agent.api.decide(next.id, answer("To staging only."));
  await agent.soon(() => agent.model.heard("To staging only."), "the answer to reach the model");
});

test("its own long wait for a quota is shown, and ends at Try now or Stop", async () => {
  const agent = await connected();
  const body = { error: { message: "Free usage exceeded" } };
  const limit = { status: 429, headers: { "retry-after": "7200" }, body };
  agent.model.script.push(limit, shell("touch woken"), limit);
  const screen = agent.terminal(terminal("Make the file"));
  await agent.run(({ idle }) => idle?.retries);
  agent.model.lift();
  await agent.direct("resume");
  const again = await agent.run(({ idle, toolCalls }) => idle?.retries && toolCalls === 1);
  expect([agent.has("woken"), again.findings]).toEqual([true, []]);
  expect((await agent.events("run.idle")).filter(({ reason }) => reason !== "rate_limited")).toEqual([]);
  await screen.shows("retrying");
  await agent.direct("stop");
  await agent.run(({ outcome }) => outcome === "cancelled");
  await agent.soon(() => !screen.has("retrying"), "its wait to end");
});
