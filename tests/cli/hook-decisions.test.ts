import { describe, expect, onTestFinished, test } from "vitest";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { bash, conversation, decisionIn } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
type Agent = ReturnType<typeof conversation>;

/** Begins a call that needs permission. `told` is what its hook says in the end. */
async function asking(agent: Agent, command: string, id: string) {
  const earlier = (await person.pending(agent.run)).map((one) => one.id);
  await agent.hook("PreToolUse", bash(command, id));
  const told = agent.hook("PermissionRequest", bash(command));
  const card = await until(async () => (await person.pending(agent.run)).find((one) => !earlier.includes(one.id)));
  return { told, card };
}

const closed = (id: string) =>
  until(async () => {
    const request = await person.request(id);
    return request.status === "pending" ? null : request;
  });

describe("a prompt that the terminal answered", () => {
  test.each([
    ["that call's result", "PostToolUse", bash("make", "1")],
    ["a denial there", "PostToolBatch", { tool_calls: [{ tool_use_id: "1" }] }],
    ["a new prompt", "UserPromptSubmit", { prompt: "Never mind" }],
    ["the conversation's end", "SessionEnd", {}],
  ])("is closed by %s", async (_name, event, fields) => {
    const agent = conversation("claude-code", server);
    const { told, card } = await asking(agent, "make", "1");
    await agent.hook(event, fields);
    expect((await closed(card.id)).status).toBe("withdrawn");
    expect(await told).toBeNull();
  });

  test("is not closed by another call's result, even of the same command", async () => {
    const agent = conversation("claude-code", server);
    const { told, card } = await asking(agent, "make", "1");
    await agent.hook("PreToolUse", bash("make", "2"));
    await agent.hook("PostToolUse", bash("make", "2"));
    await person.decide(card.id);
    expect(decisionIn(await told)).toEqual({ behavior: "allow" });
  });
});

test.each([
  ["different", "make deploy"],
  ["identical", "make"],
])("two %s actions make two cards, and answered in reverse each gets its own", async (_name, command) => {
  const agent = conversation("claude-code", server);
  const [first, second] = [await asking(agent, "make", "1"), await asking(agent, command, "2")];
  expect([first.card.call, second.card.call]).toEqual(["1", "2"]);
  await person.decide(second.card.id, { outcome: "rejected", note: "Not on a Friday." });
  expect(decisionIn(await second.told)).toEqual({ behavior: "deny", message: expect.stringContaining("Friday") });
  await person.decide(first.card.id);
  expect(decisionIn(await first.told)).toEqual({ behavior: "allow" });
});

test("at its own deadline the hook denies, says that nobody rejected, and closes the card", async () => {
  const agent = conversation("claude-code", server, { headless: true, env: { LOOPWATCH_HOLD_SECONDS: "0.1" } });
  const told = await agent.hook("PermissionRequest", bash("make"));
  expect(decisionIn(told)).toEqual({ behavior: "deny", message: expect.stringContaining("It was not rejected") });
  expect(await person.pending(agent.run)).toEqual([]);
});

test("a hook that is told to end closes its card and allows nothing", async () => {
  const { told, card } = await asking(conversation("claude-code", server), "make", "1");
  told.child.kill("SIGTERM");
  expect(await told).toBeNull();
  expect((await closed(card.id)).closedReason).toContain("stopped waiting");
});

describe.each([
  ["claude-code", "PermissionRequest", bash("make"), null],
  ["codex", "PermissionRequest", bash("make"), null],
  ["gemini", "BeforeTool", { ...bash("make"), tool_name: "run_shell_command" }, { decision: "ask" }],
])("when %s cannot ask Loopwatch", (name, event, call, ownPrompt) => {
  const flags = name === "gemini" ? ["--gate"] : [];

  test.each([
    ["is down", { status: 502 }],
    ["hangs", "hang" as const],
  ])("since the server %s, its terminal asks", async (_name, fault) => {
    const proxy = await startProxy(server, { intercept: () => fault });
    const agent = conversation(name, proxy, { flags, env: { LOOPWATCH_HOOK_WAIT_MS: "" } });
    expect(await agent.hook(event, call)).toEqual(ownPrompt);
  });

  test("since the token is refused, a headless run is denied", async () => {
    const agent = conversation(name, { url: server.url, token: "revoked" }, { flags, headless: true });
    const told = await agent.hook(event, call);
    expect(told.decision ?? decisionIn(told).behavior).toBe("deny");
  });
});

describe("Away", () => {
  async function atTerminal(...away: string[]) {
    const agent = conversation("codex", server);
    onTestFinished(async () => void (await agent.cli(["away", "off", "--after", "0"])));
    await agent.hook("UserPromptSubmit", { prompt: "Build it" });
    await agent.cli(["away", ...away]);
    return agent;
  }

  test("off: a terminal is not held, and its prompt shows as one to answer there", async () => {
    const { told, card } = await asking(await atTerminal("off"), "make", "1");
    expect([await told, card.terminalOnly]).toEqual([null, true]);
  });

  test("off: nor is one whose profile is named like a headless command", async () => {
    const agent = conversation("codex", server, { args: ["--profile", "review"] });
    expect(await agent.hook("PermissionRequest", bash("make"))).toBeNull();
  });

  test("comes by itself after a while without a typed prompt, and switching it off releases the hook", async () => {
    const agent = await atTerminal("--after", "0.001");
    const { told, card } = await asking(agent, "make", "1");
    expect(card.terminalOnly).toBeFalsy();
    await agent.cli(["away", "off", "--after", "0"]);
    expect(await told).toBeNull();
    expect((await closed(card.id)).closedReason).toContain("Away was turned off");
  });

  test("does not hold a headless run that is done", async () => {
    await atTerminal("on");
    const agent = conversation("claude-code", server, { headless: true });
    expect(await agent.hook("Stop", { last_assistant_message: "Shall I proceed?" })).toBeNull();
    expect((await person.run(agent.run)).state).toBe("finished");
  });
});

describe("Keep going", () => {
  async function keptGoing(headless: boolean) {
    const set = (keepGoing: boolean) => person.owner.call("PATCH", "projects/default/settings", { keepGoing });
    await set(true);
    onTestFinished(async () => void (await set(false)));
    const agent = conversation("claude-code", server, { headless });
    await agent.hook("UserPromptSubmit", { prompt: "Build it" });
    return agent;
  }

  test("sends back an unattended agent though its checks are green", async () => {
    const agent = await keptGoing(true);
    await person.send(agent.run, { type: "verdict", ok: true, failures: [] });
    expect(await agent.hook("Stop")).toEqual({ decision: "block", reason: expect.stringContaining("idle REASON") });
  });

  test("leaves an agent that a person attends", async () => {
    expect(await (await keptGoing(false)).hook("Stop")).toBeNull();
  });

  test("asks a person instead once the agent is going in circles", async () => {
    const agent = await keptGoing(true);
    const failing = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", exitCode: 2 };
    await person.send(agent.run, ...Array(6).fill(failing));
    const told = agent.hook("Stop");
    const card = await person.asked(agent.run);
    expect(card.title).toContain("going in circles");
    await person.decide(card.id, { outcome: "answered", answers: { answer: ["Use ninja."] } });
    expect((await told).reason).toContain("Use ninja.");
  });
});

test.each([
  ["claude-code", expect.stringMatching(/^\//)],
  ["codex", undefined],
])(
  "a request from %s says where its command starts if that is known, and doubts a `cd` to nowhere",
  async (name, cwd) => {
    const agent = conversation(name, server);
    const { told, card } = await asking(agent, "cd /no/such/folder && make", "1");
    expect([card.cwd, card.uncertainCd]).toEqual([cwd, true]);
    await agent.hook("PostToolUse", bash("cd /no/such/folder && make", "1"));
    await told;
  },
);

test("an unattended agent that a schedule will wake is neither stuck nor done, and only a typed prompt lifts a stop", async () => {
  const agent = conversation("claude-code", server, { env: { LOOPWATCH_UNATTENDED: "1" } });
  const prompt = "Check the deploy. ".repeat(100);
  await agent.hook("UserPromptSubmit", { prompt: "Watch it" });
  const session_crons = [{ prompt: `${prompt.slice(0, 1000)}… [+800 chars]`, next_fire_at: 4e12 + 0.25 }];
  expect(await agent.hook("Stop", { session_crons })).toBeNull();
  const idle = { background: true, until: new Date(4e12).toISOString() };
  expect(await person.run(agent.run)).toMatchObject({ state: "idle", idle, findings: [] });

  await person.direct(agent.run, "stop");
  await agent.hook("PostToolUse", { tool_name: "CronCreate", tool_input: { prompt: "Later" } });
  for (const tick of [{ prompt }, { prompt: "Later" }, { prompt: "Other", source: "loop_wakeup" }])
    expect(await agent.hook("UserPromptSubmit", tick)).toMatchObject({ continue: false });
  expect(await person.run(agent.run)).toMatchObject({ state: "finished", outcome: "cancelled" });
  expect(await agent.hook("UserPromptSubmit", { prompt, source: "user" })).toBeNull();
  await person.runIn(agent.run, "working");
});
