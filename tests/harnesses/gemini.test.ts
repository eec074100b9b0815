import fs from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { useAgent } from "./support/agent";
import { testImages } from "./support/images";
import { answer, testHeadless } from "./support/in-common";
import { gemini } from "./support/programs";
import { testReview } from "./support/review";

const { guarded, terminal } = gemini;
const connected = useAgent(gemini);

testHeadless(gemini, connected, { gate: ["--gate"] });
testImages(gemini, connected, (file_path) => ({ tool: "read_file", input: { file_path } }));
testReview(gemini, connected);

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

test("in GitHub Actions its hook gets the job's variables, also once the Node that it names is gone", async () => {
  const agent = await connected();
  fs.rmSync(`${agent.env.XDG_CONFIG_HOME}/loopwatch/config.json`);
  const settings = `${agent.home}/.gemini/settings.json`;
  fs.writeFileSync(settings, fs.readFileSync(settings, "utf8").replace(/\/[^\s"']+\/node(?= )/g, "/removed/node"));
  agent.model.script.push(guarded("touch made"));
  const job = { GITHUB_SHA: "1", LOOPWATCH_URL: agent.server.url, LOOPWATCH_TOKEN: AGENT_TOKEN };
  await agent.start(gemini.headless("Make a file"), job);
  expect(await agent.run(({ state }) => state === "finished")).toMatchObject({ toolCalls: 1, parent: null });
  expect(agent.has("made")).toBe(true);
});

test("with macOS imitated, a prompt that is piped in at a terminal is headless", async () => {
  const agent = await connected();
  agent.env.NODE_OPTIONS = `--require "${ROOT}/tests/support/as-macos.cjs"`;
  agent.model.script.push({ text: "Looks fine." });
  const [program, , , ...flags] = gemini.terminal("");
  agent.terminal(["sh", "-c", 'echo Review it | "$@"', "sh", program, ...flags]);
  expect(await agent.run()).toMatchObject({ unattended: true });
});
