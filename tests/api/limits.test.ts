import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const spend = (costUsd: number) => ({ type: "usage", costUsd, inputTokens: 10 });
const kinds = ({ directives }) => directives.map(({ kind }) => kind);
const openFindings = (run) => run.findings.filter(({ open }) => open);

/** Applies what is queued, as a harness would, and gives the kinds. */
async function obey(key: string, on = server) {
  await on.sweep();
  const { items } = (await on.api.agent.get(`directives?run=${key}`)).body;
  await on.api.send(key, ...items.map(({ id }) => ({ type: "receipt", of: id })));
  return items.map(({ kind }) => kind);
}

async function limited(limits: object) {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", limits });
  return key;
}

test("a run is warned at 80%, paused at its limit, and goes on once a person raises it", async () => {
  const key = await limited({ costUsd: 10 });
  await api.send(key, spend(7.9));
  expect((await api.run(key)).findings).toEqual([]);
  expect(kinds(await api.send(key, spend(0.1)))).toEqual([]);
  expect(openFindings(await api.run(key))).toMatchObject([{ reason: "over_limit", level: "warning" }]);

  expect(kinds(await api.send(key, spend(2)))).toEqual(["pause"]);
  expect(kinds(await api.send(key, spend(0.5)))).toEqual(["pause"]);
  await obey(key);
  expect(openFindings(await api.run(key))).toMatchObject([{ level: "stuck", summary: expect.stringContaining("$10") }]);
  const [request, ...more] = await api.pending(key);
  expect([request.title, more]).toEqual(["Raise the cost limit to $15, and go on?", []]);

  await api.decide(request.id, { outcome: "approved", note: "Skip the docs" });
  expect(await obey(key)).toEqual(["steer", "resume"]);
  // A harness that repeats its own limit does not undo the person's.
  await api.send(key, { type: "run.started", limits: { costUsd: 10 } });
  const run = await api.run(key);
  expect([run.state, run.limits, openFindings(run)]).toEqual(["working", { costUsd: 15 }, []]);
  expect((await api.request(request.id)).deliveredAt).not.toBeNull();
});

test("rejecting stops the run, and nobody is asked again meanwhile", async () => {
  const key = await limited({ iterations: 2 });
  expect(kinds(await api.send(key, { type: "iteration.started" }, { type: "iteration.started" }))).toEqual([]);
  await api.send(key, { type: "iteration.started" });
  await obey(key);
  await api.decide((await api.pending(key))[0].id, { outcome: "rejected" });
  await api.send(key, { type: "iteration.started" });
  expect(await api.pending(key)).toEqual([]);
  expect(await obey(key)).toEqual(["stop"]);
  expect((await api.run(key)).outcome).toBe("cancelled");
});

test("an agent that withdraws the question stays paused, and it is asked again", async () => {
  const key = await limited({ tokens: 5 });
  await api.send(key, spend(0));
  const [first] = await api.pending(key);
  await api.agent.delete(`requests/${first.id}`);
  await server.sweepFor(5000);
  expect(await api.pending(key)).toHaveLength(1);
  expect(await obey(key)).toEqual(["pause"]);
});

test("descendants count toward a limit, and are paused by it", async () => {
  const [parent, child] = [await limited({ costUsd: 1 }), uniqueKey()];
  await api.send(parent, spend(0.5));
  expect(kinds(await api.send(child, { type: "run.started", parent }, spend(0.5)))).toEqual(["pause"]);
  const run = await api.run(parent);
  expect(run).toMatchObject({ state: "waiting", usage: { costUsd: 0.5 } });
  expect((await api.owner.get(`runs/${run.id}/limits`)).body.spent).toMatchObject({ costUsd: 1, tokens: 20 });
});

test("a time limit is reached by the clock alone", async () => {
  const key = await limited({ minutes: 0.5 });
  await server.sweepFor(30_000);
  expect(await obey(key)).toEqual(["pause"]);
});

test("a reported limit can only tighten a person's, and a person's change releases the run", async () => {
  const key = await limited({});
  const { id } = await api.run(key);
  const set = (limits: object) => api.owner.call("PUT", `runs/${id}/limits`, limits);
  await set({ costUsd: 5, tokens: 1000 });
  await api.send(key, { type: "run.started", limits: { costUsd: 50, tokens: 5 } }, spend(1));
  expect((await api.run(key)).limits).toEqual({ costUsd: 5, tokens: 5 });
  expect(await obey(key)).toEqual(["pause"]);
  expect((await set({ tokens: 100 })).body.limits).toEqual({ tokens: 100 });
  expect(await obey(key)).toEqual(["resume"]);
  expect(await api.pending(key)).toEqual([]);
});

test("a cost limit on a run that reports no cost is said not to hold, and an import trips nothing", async () => {
  const key = await limited({ costUsd: 1 });
  expect(kinds(await api.send(key, { ...spend(99), source: "import" }))).toEqual([]);
  expect((await api.run(key)).blindSpots.join()).toContain("cost limit cannot hold");
});

test.each([
  ["a-private-model", true],
  ["claude-opus-4-6", false],
])("a resumed run of %s has a cost, and is told that its limit cannot hold: %s", async (model, told) => {
  const key = await limited({ costUsd: 5 });
  await api.send(key, { type: "run.started", harness: "claude-code" }, spend(1), {
    type: "run.finished",
    outcome: "unknown",
  });
  await api.send(key, { type: "run.started" }, { type: "usage", model, inputTokens: 10 });
  expect((await api.run(key)).blindSpots.join().includes(`cost limit cannot hold, because ${model} has no price`)).toBe(
    told,
  );
});

describe("a project's settings", async () => {
  const ownServer = await serverForFile();
  const own = ownServer.api;
  const change = (settings: object) => own.owner.call("PATCH", "projects/default/settings", settings);

  test("limit runs that are already under way", async () => {
    await own.send("early", spend(3));
    expect((await change({ limits: { costUsd: 2 } })).body).toMatchObject({
      limits: { costUsd: 2 },
      pauseWhenStuck: false,
    });
    expect(await obey("early", ownServer)).toEqual(["pause"]);
  });

  test("can pause a run that gets stuck, once", async () => {
    await change({ pauseWhenStuck: true });
    const failing = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", exitCode: 2 };
    expect(kinds(await own.send("looping", ...Array(6).fill(failing)))).toEqual(["pause"]);
    await obey("looping", ownServer);
    const [request] = await own.pending("looping");
    expect(request.context).toContain("`make`");
    await own.decide(request.id);
    expect(await obey("looping", ownServer)).toEqual(["resume"]);
    expect(kinds(await own.send("looping", failing))).toEqual([]);
  });
});

const MINUTE = 60_000;
const limitsPath = async (key: string, on = server) => `runs/${(await on.api.run(key)).id}/limits`;
const patch = async (key: string, change: object, on = server) =>
  (await on.api.owner.call("PATCH", await limitsPath(key, on), change)).body.limits;
const approve = async (key: string, on = server) => on.api.decide((await on.api.pending(key))[0].id);

describe("a project's limits", async () => {
  const on = await serverForFile();
  const { api } = on;
  const setProject = (limits: object) => api.owner.call("PATCH", "projects/default/settings", { limits });
  const finished = { type: "run.finished", outcome: "succeeded" };

  test.each([
    ["never reports", []],
    ["has finished", [{ type: "run.started" }, finished]],
    ["is only imported", [{ type: "run.started", source: "import" }]],
    ["is only traced", [{ type: "run.started", source: "otlp" }]],
  ])("are held by a run whose parent %s", async (_name, events) => {
    await setProject({ costUsd: 1 });
    const [parent, child] = [uniqueKey(), uniqueKey()];
    if (events.length > 0) await api.send(parent, ...events);
    expect(kinds(await api.send(child, { type: "run.started", parent }, spend(500)))).toEqual(["pause"]);
    expect(await api.pending(child)).toHaveLength(1);
  });

  test("pass to the children when their parent finishes, and only one that is over them stays paused", async () => {
    await setProject({ costUsd: 1 });
    const [parent, thrifty, lavish] = [uniqueKey(), uniqueKey(), uniqueKey()];
    await api.send(parent, { type: "run.started" });
    await api.send(thrifty, { type: "run.started", parent }, spend(0.1));
    await api.send(lavish, { type: "run.started", parent }, spend(500));
    expect([await obey(thrifty, on), await obey(lavish, on)]).toEqual([["pause"], ["pause"]]);
    await api.send(parent, finished);
    expect([await obey(thrifty, on), await api.pending(thrifty)]).toEqual([["resume"], []]);
    expect(await obey(lavish, on)).not.toContain("resume");
    expect(await api.pending(lavish)).toHaveLength(1);
  });

  test("ask nobody about a child that had gone silent when its parent finished, until it is heard again", async () => {
    await setProject({ costUsd: 1 });
    const [parent, child] = [uniqueKey(), uniqueKey()];
    await api.send(parent, { type: "run.started" });
    await patch(parent, { costUsd: 10 }, on);
    await api.send(child, { type: "run.started", parent, quietSeconds: 2 }, spend(2));
    await on.sweepFor(5000);
    await api.send(parent, finished);
    expect(await api.pending(child)).toEqual([]);
    expect(kinds(await api.send(child, spend(0.1)))).toEqual(["pause"]);
  });

  test.each([
    ["approved", (key) => approve(key, on)],
    ["patched", (key) => patch(key, { costUsd: 3 }, on)],
    ["put", async (key) => api.owner.call("PUT", await limitsPath(key, on), { costUsd: 3 })],
  ])("gain one that holds for a run whose raise was %s", async (_name, raise) => {
    await setProject({ costUsd: 1 });
    const key = uniqueKey();
    await api.send(key, spend(2));
    await raise(key);
    expect(await obey(key, on)).toEqual(["pause", "resume"]);
    await setProject({ costUsd: 1, tokens: 5 });
    expect(await obey(key, on)).toEqual(["pause"]);
    expect((await api.run(key)).limits).toEqual({ costUsd: 3, tokens: 5 });
  });

  test("are changed for a run one at a time by PATCH, and all at once by PUT", async () => {
    await setProject({ costUsd: 1, tokens: 500 });
    const key = uniqueKey();
    await api.send(key, { type: "run.started", limits: { iterations: 4 } });
    expect(await patch(key, { costUsd: 2 }, on)).toEqual({ iterations: 4, costUsd: 2, tokens: 500 });
    expect(await patch(key, { tokens: null, iterations: null }, on)).toEqual({ costUsd: 2 });
    expect((await api.owner.call("PUT", await limitsPath(key, on), { minutes: 9 })).body.limits).toEqual({
      minutes: 9,
    });
  });

  test("stay removed from a run whose limits the first release stored", async () => {
    await setProject({ costUsd: 1, tokens: 5 });
    const key = uniqueKey();
    await api.send(key, { type: "run.started" });
    const stored = { set: { limits: { costUsd: 7 }, overruled: {} }, standing: null, hold: null, stopping: false };
    await on.query(
      sql`update loopwatch.runs set limit_state = ${JSON.stringify(stored)}::text::json where key = ${key}`,
    );
    expect(kinds(await api.send(key, spend(2)))).toEqual([]);
    await setProject({ costUsd: 1, tokens: 5, iterations: 3 });
    expect(await patch(key, {}, on)).toEqual({ costUsd: 7, iterations: 3 });
  });
});

test("a question is asked afresh when one of its limits is changed, so that approving cannot undo that", async () => {
  const key = await limited({ costUsd: 1, tokens: 5 });
  await api.send(key, spend(2));
  await patch(key, { costUsd: 100 });
  await approve(key);
  expect((await api.run(key)).limits).toEqual({ costUsd: 100, tokens: 15 });
});

describe.each([
  ["approved", (key) => approve(key)],
  ["set", (key) => patch(key, { costUsd: 100 })],
])("when a higher limit is %s", (_name, raise) => {
  test.each(["before", "after"])("a pause that a person sent %s the limit's stays", async (when) => {
    const [parent, child] = [await limited({ costUsd: 1 }), uniqueKey()];
    if (when === "before") await api.direct(parent, { kind: "pause" });
    await api.send(parent, spend(2));
    if (when === "after") await api.direct(parent, { kind: "pause" });
    await api.send(child, { type: "run.started", parent });
    await raise(parent);
    for (const key of [parent, child]) {
      expect(await obey(key)).not.toContain("resume");
      expect((await api.run(key)).state).toBe("paused");
    }
    await api.direct(parent, { kind: "resume" });
    expect([await obey(parent), await obey(child)]).toEqual([["resume"], ["resume"]]);
  });
});

test("a resume of a run at its limit, or of its child, comes with a pause until the limit is raised", async () => {
  const [parent, child] = [await limited({ costUsd: 1 }), uniqueKey()];
  await api.send(child, { type: "run.started", parent }, spend(2));
  for (const key of [child, parent]) {
    await obey(key);
    await api.direct(key, { kind: "resume" });
    expect(await obey(key)).toEqual(["resume", "pause"]);
  }
  await approve(parent);
  expect([await obey(parent), (await obey(child)).at(-1)]).toEqual([["resume"], "resume"]);
});

describe("a time limit", async () => {
  const on = await serverForFile();
  const { api } = on;
  const minutesOf = async (key: string) => (await api.owner.get(await limitsPath(key, on))).body.spent.minutes;
  const start = (minutes: number, at?: number) => ({ type: "run.started", limits: { minutes }, at });

  test("does not count how slow the sender's clock is", async () => {
    const key = uniqueKey();
    const slow = () => on.now() - 120 * MINUTE;
    await api.send(key, start(1, slow()));
    await api.decide((await api.ask(key)).id);
    await on.sweepFor(30_000);
    expect(kinds(await api.send(key, { type: "heartbeat", at: slow() }))).toEqual([]);
    expect(await minutesOf(key)).toBeCloseTo(0.5, 1);
    await on.sweepFor(30_000);
    expect(await obey(key, on)).toEqual(["pause"]);
  });

  test.each([
    ["between steps", { type: "heartbeat" }],
    ["in a tool", { type: "tool.started", tool: "Bash", call: "c" }],
    ["at a rate limit", { type: "run.idle", reason: "rate_limited" }],
  ])("does not count the server's sleep while the run is %s", async (_name, event) => {
    const key = uniqueKey();
    await api.send(key, start(1), event);
    await on.sweepFor(20_000);
    on.pass(5 * MINUTE);
    await on.sweepFor(10_000);
    on.pass(480 * MINUTE);
    expect(kinds(await api.send(key, { type: "heartbeat" }))).toEqual([]);
    expect(await minutesOf(key)).toBeCloseTo(0.5, 1);
  });

  test("counts silence only until the run is taken for dead", async () => {
    const key = uniqueKey();
    await api.send(key, { ...start(0.5), quietSeconds: 6 });
    await on.sweepFor(40_000);
    expect(await minutesOf(key)).toBeCloseTo(0.1, 1);
  });

  test("counts work that arrives as a backlog", async () => {
    const key = uniqueKey();
    const began = on.now();
    await api.send(key, start(60));
    on.pass(70 * MINUTE);
    const beats = Array.from({ length: 70 }, (_, n) => ({ type: "heartbeat", at: began + (n + 1) * MINUTE }));
    expect(kinds(await api.send(key, ...beats))).toEqual(["pause"]);
  });

  const read = (n: number) => ({ type: "tool.finished", tool: "Read", input: { path: `f${n}` }, output: `${n}` });

  test("counts the work of a waiting run, or of its child, and both together once", async () => {
    const [parent, child, parallel, both, second] = Array.from({ length: 5 }, () => uniqueKey());
    for (const key of [parent, parallel, both]) {
      await api.send(key, start(0.4));
      await api.ask(key);
    }
    await api.send(child, { type: "run.started", parent });
    await api.send(second, { type: "run.started", parent: both });
    for (let n = 0; n < 4; n++) {
      await on.sweep();
      on.pass(10_000);
      for (const key of [child, parallel, both, second]) await api.send(key, read(n));
    }
    for (const key of [child, parallel, second]) expect(await obey(key, on)).toEqual(["pause"]);
    expect(await minutesOf(both)).toBeCloseTo(40 / 60, 1);
  });

  test("does not count a wait in which calls only trail in, or follow an answer", async () => {
    const [key, child] = [uniqueKey(), uniqueKey()];
    await api.send(key, start(0.4));
    await api.send(child, { type: "run.started", parent: key });
    const [first, , ofChild] = [await api.ask(key), await api.ask(key), await api.ask(child)];
    await api.send(key, read(0));
    await on.sweepFor(30_000);
    await api.send(key, { type: "heartbeat" });
    for (const { id } of [first, ofChild]) await api.decide(id);
    for (const one of [key, child]) await api.send(one, read(1));
    expect(await minutesOf(key)).toBeCloseTo(0, 1);
  });

  test("runs while an idle parent's child works", async () => {
    const [parent, child] = [uniqueKey(), uniqueKey()];
    await api.send(parent, start(0.2), { type: "run.idle", reason: "no_work" });
    await api.send(child, { type: "run.started", parent });
    await on.sweepFor(15_000);
    expect(await obey(child, on)).toEqual(["pause"]);
  });
});

test.each(["its own", "a child's"])("an iteration that is dated too early counts, if it is %s", async (whose) => {
  const key = await limited({ iterations: 3 });
  const worker = whose === "its own" ? key : uniqueKey();
  await api.send(worker, { type: "run.started", parent: key }, { type: "iteration.started", n: 3 });
  await api.send(worker, { type: "iteration.started", n: 4, at: server.now() - 30_000 });
  expect(await obey(worker)).toEqual(["pause"]);
});
