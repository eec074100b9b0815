// What every harness must do. Each test judges by what really ran, and by what the model was really sent.
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Connected } from "./agent";
import { TOKENS } from "./dialects";
import type { Program } from "./programs";

const REPLY_TOKENS = TOKENS.fresh + TOKENS.cached + TOKENS.output;
/** What OpenCode is told that its model costs, so that its reported cost and the others' estimates agree. */
const PRICE = { input: 10, output: 50, cacheRead: 1 };
const REPLY_USD = (TOKENS.fresh * PRICE.input + TOKENS.cached * PRICE.cacheRead + TOKENS.output * PRICE.output) / 1e6;
const answer = (text: string) => ({ outcome: "answered", answers: { answer: [text] } });

export function testHeadless(program: Program, connected: Connected, { gate = [] as string[] } = {}) {
  const { shell, guarded, headless } = program;

  test("its own to-do tool becomes the run's plan", async () => {
    const agent = await connected();
    agent.model.script.push(...program.plan("Read the code", "Mend the login"), { text: "Halfway." });
    await agent.start(headless("Fix the login"));
    const run = await agent.run(({ state }) => state === "finished");
    expect((await agent.api.owner.get(`runs/${run.id}/items`)).body.items).toMatchObject([
      { title: "Read the code", state: "done" },
      { title: "Mend the login", state: "doing" },
    ]);
    expect(run).toMatchObject({ plan: { done: 1, total: 2 }, verified: false });
  });

  test("a run under `loop` is reported as its child, with true results and every token once, and resumes as the same run", async () => {
    const agent = await connected();
    const outside = program.name === "codex" ? guarded : shell;
    agent.model.script.push(
      shell("sh -c 'echo broken; exit 2'"),
      shell("touch made"),
      outside("git commit --allow-empty -m Start"),
      { text: "All set." },
    );
    const looped = agent.loopwatch(
      "loop",
      "--run",
      `loop-${program.name}`,
      "--check",
      "made=test -f made",
      "--",
      ...headless("Fix the login"),
    );
    // Codex's sandbox keeps .git read-only.
    if (program.name === "codex") await agent.api.decide((await agent.card()).id);
    expect((await looped).code).toBe(0);
    const run = await agent.run(({ state }) => state === "finished");
    expect(run).toMatchObject({
      title: expect.stringContaining("Fix the login"),
      parent: `loop-${program.name}`,
      repo: "shop",
      branch: "trunk",
      host: hostname(),
      unattended: true,
      lastWords: "All set.",
      toolCalls: 3,
      usage: agent.model.usage(),
      findings: [],
    });
    const results = new Map((await agent.events("tool.finished")).map((event) => [event.call, event]));
    expect([...results.values()].map(({ kind }) => kind)).toEqual(["run", "run", "run"]);
    // A transcript may lag, so a call can lack its batch. None may have another's.
    const batches = [...results.values()].flatMap(({ batch }) => batch ?? []);
    expect([...new Set(batches)]).toEqual(batches);
    expect([...results.values()]).toMatchObject([
      { ok: false, exitCode: 2, output: expect.stringContaining("broken") },
      { ok: true },
      { ok: true },
    ]);
    expect(await agent.events("effect")).toMatchObject([{ summary: "Committed “Start”" }]);

    agent.model.script.push(outside("loopwatch verify --check own=true"));
    const resumed = agent.start(program.resume(run.key, "And the logout"));
    if (program.name === "codex") await agent.api.decide((await agent.card()).id);
    await resumed;
    expect(await agent.ownRuns()).toHaveLength(2);
    expect(await agent.run()).toMatchObject({
      id: run.id,
      title: run.title,
      state: "finished",
      toolCalls: 4,
      usage: agent.model.usage(),
    });
    expect(await agent.api.verdicts(run.key)).toContainEqual(
      expect.objectContaining({ checks: [expect.objectContaining({ name: "own" })] }),
    );
    if (program.name === "claude-code" || program.name === "opencode")
      expect((await agent.run()).usage.costUsd).toBeGreaterThan(0);
    else expect((await agent.run()).usage.costUsd).toBeNull();
  });

  test("an approved command runs though the server was killed mid-wait, a rejected one does not, and with no server none does", async () => {
    const agent = await connected({ flags: gate });
    let rejection: Promise<unknown> | undefined;
    const serverGone = async () => {
      // The agent can hear of the rejection before the reply to it has left the server.
      await rejection;
      await agent.server.kill();
      return guarded("touch unasked");
    };
    agent.model.script.push(guarded("touch approved"), guarded("touch rejected"), serverGone);
    const done = agent.start(headless("Make two files"), { LOOPWATCH_HOOK_WAIT_MS: "" });
    const first = await agent.card();
    expect(first).toMatchObject({
      kind: "approval",
      title: expect.stringContaining("touch approved"),
      context: "Make the file",
    });
    await agent.server.restart();
    expect(agent.has("approved")).toBe(false);
    await agent.api.decide(first.id);
    const second = await agent.card(({ id }) => id !== first.id);
    rejection = agent.api.decide(second.id, { outcome: "rejected", note: "Use the staging bucket." });
    await rejection;
    await done;
    await agent.server.start();
    expect(["approved", "rejected", "unasked"].map(agent.has)).toEqual([true, false, false]);
    expect(agent.model.heard("Use the staging bucket.")).toBe(true);

    const doctor = await agent.loopwatch("doctor");
    expect(doctor).toMatchObject({
      code: 0,
      output: expect.stringMatching(/had been waiting in the spool[\s\S]*its hook reaches the server/),
    });
    expect(await agent.api.request(first.id)).toMatchObject({ applied: true, resumedAt: expect.any(String) });
    expect(await agent.run()).toMatchObject({ state: "finished", usage: agent.model.usage() });
  });

  test("being stuck, a limit and a pause each hold the next tool, a steer reaches the model, and after a stop no tool runs", async () => {
    const agent = await connected();
    // The seventh reply crosses both limits. A harness may tell of it only after that reply's own tool has run.
    const limits = { tokens: 6.5 * REPLY_TOKENS, costUsd: 6.5 * REPLY_USD };
    await agent.configure({ pauseWhenStuck: true, limits });
    const failing = [1, 2, 3, 4, 5].map((n) => shell(`sh -c 'echo Error: no rule to make it; exit 2' try-${n}`));
    const after = (kind: string, command: string, text?: string) => async () => {
      await agent.api.owner.call("PUT", `runs/${(await agent.run()).id}/limits`, {});
      await agent.direct(kind, text);
      return shell(command);
    };
    agent.model.script.push(...failing, shell("touch freed"), shell("touch crossing"), shell("touch raised"));
    agent.model.script.push(
      after("steer", "touch one", "Try the other parser."),
      after("pause", "touch two"),
      after("stop", "touch three"),
      shell("touch four"),
    );
    const done = agent.start(headless("Build it"));
    async function heldBy(title: string, receipts: number) {
      const card = await agent.card((one) => one.title.includes(title));
      await agent.soon(async () => (await agent.events("receipt")).length >= receipts, "the pause to be applied");
      await sleep(1000);
      return card;
    }

    const stuck = await heldBy("stuck", 1);
    expect(agent.has("freed")).toBe(false);
    // The calls so far are priced afterwards, under the name that the harness gave with their tokens.
    const models = new Set((await agent.events("usage")).map(({ model }) => model));
    expect([...models]).toEqual([expect.any(String)]);
    for (const model of models) await agent.api.owner.call("PUT", "prices", { model, ...PRICE });
    await agent.api.decide(stuck.id, { outcome: "approved", note: "Use ninja." });
    const limit = await heldBy("Raise the token limit", 4);
    expect([agent.has("freed"), agent.has("raised")]).toEqual([true, false]);
    expect(limit.title).toContain("and the cost limit");
    const { cost, usage: used, blindSpots } = await agent.run();
    expect([cost.estimated, blindSpots.join().includes("cost")]).toEqual([program.name !== "opencode", false]);
    expect(used.estimatedCostUsd).toBeCloseTo((used.outputTokens / TOKENS.output) * REPLY_USD, 8);
    await agent.api.decide(limit.id);

    await agent.run(({ state }) => agent.has("one") && state === "paused");
    await sleep(1000);
    expect(["raised", "two"].map(agent.has)).toEqual([true, false]);
    expect(["Use ninja.", "Try the other parser."].map(agent.model.heard)).toEqual([true, true]);
    await agent.direct("resume");
    await done;
    expect(["two", "three", "four"].map(agent.has)).toEqual([true, false, false]);
    // OpenCode tells a reply's tokens after its tool has run, and so not those of the reply that a stop cuts short.
    const usage = agent.model.usage(program.name === "opencode" ? 1 : 0);
    expect(await agent.run()).toMatchObject({ state: "finished", outcome: "cancelled", usage });
  });

  test("Keep going sends the agent back with its failures, asks a person when it does nothing, and lets it go with a reason", async () => {
    const agent = await connected({ flags: gate });
    await agent.configure({ keepGoing: true });
    const red = async () => {
      await agent.api.send((await agent.run()).key, {
        type: "verdict",
        ok: false,
        checks: [{ name: "tests", failing: ["rejects an expired token"] }],
      });
      return { text: "That is enough." };
    };
    agent.model.script.push(
      red,
      { text: "Really." },
      guarded("touch continued"),
      shell("loopwatch idle needs_person 'The key is missing'"),
    );
    const done = agent.start(headless("Fix the tests"));
    const card = await agent.card();
    expect(card).toMatchObject({
      kind: "question",
      title: expect.stringContaining("stopped again"),
      context: "Really.",
    });
    expect(agent.model.heard("rejects an expired token")).toBe(true);
    await agent.api.decide(card.id, answer("Look at the clock skew."));
    await agent.api.decide((await agent.card(({ kind }) => kind === "approval")).id);
    if (gate.length > 0) await agent.api.decide((await agent.card(({ title }) => title.includes("idle"))).id);
    await done;
    expect(agent.has("continued")).toBe(true);
    expect(agent.model.heard("Look at the clock skew.")).toBe(true);
    expect(agent.model.requests).toHaveLength(5);
    expect(await agent.run()).toMatchObject({
      idle: { reason: "needs_person", message: "The key is missing" },
      toolCalls: 2,
      usage: agent.model.usage(),
    });
  });

  test("a failure of the model's API ends the run as failed", async () => {
    const agent = await connected();
    agent.model.script.push({ status: 400 });
    await agent.start(headless("Anything"));
    expect(await agent.run(({ state }) => state === "finished")).toMatchObject({
      outcome: "failed",
      summary: expect.stringContaining("API failed"),
    });
  });
}

export { answer };
