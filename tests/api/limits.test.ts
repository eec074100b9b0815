import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiOf, uniqueKey } from "../support/api";
import { until } from "../support/process";
import { api, startOwnServer } from "../support/shared";

const spend = (costUsd: number) => ({ type: "usage", costUsd, inputTokens: 10 });
const kinds = ({ directives }) => directives.map(({ kind }) => kind);
const openFindings = (run) => run.findings.filter(({ open }) => open);

/** Applies what is queued, as a harness would, and gives the kinds. */
async function obey(key: string, on = api) {
  const { items } = (await on.agent.get(`directives?run=${key}&wait=10`)).body;
  await on.send(key, ...items.map(({ id }) => ({ type: "receipt", of: id })));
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
  await until(async () => (await api.pending(key)).length === 1);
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
  expect(await obey(await limited({ minutes: 0.02 }))).toEqual(["pause"]);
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
  ["claude-code", true],
  ["opencode", false],
])("a resumed run of %s has a cost, and is told that its limit cannot hold: %s", async (harness, told) => {
  const key = await limited({ costUsd: 5 });
  await api.send(key, { type: "run.started", harness }, spend(1), { type: "run.finished", outcome: "unknown" });
  await api.send(key, { type: "run.started" });
  expect((await api.run(key)).blindSpots.join().includes("cost limit cannot hold")).toBe(told);
});

describe("a project's settings", () => {
  let server;
  let own;
  beforeAll(async () => {
    server = await startOwnServer();
    own = apiOf(server.url);
  });
  afterAll(() => server.dispose());
  const change = (settings: object) => own.owner.call("PATCH", "projects/default/settings", settings);

  test("limit runs that are already under way", async () => {
    await own.send("early", spend(3));
    expect((await change({ limits: { costUsd: 2 } })).body).toMatchObject({
      limits: { costUsd: 2 },
      pauseWhenStuck: false,
    });
    expect(await obey("early", own)).toEqual(["pause"]);
  });

  test("can pause a run that gets stuck, once", async () => {
    await change({ pauseWhenStuck: true });
    const failing = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", exitCode: 2 };
    expect(kinds(await own.send("looping", ...Array(6).fill(failing)))).toEqual(["pause"]);
    await obey("looping", own);
    const [request] = await own.pending("looping");
    expect(request.context).toContain("`make`");
    await own.decide(request.id);
    expect(await obey("looping", own)).toEqual(["resume"]);
    expect(kinds(await own.send("looping", failing))).toEqual([]);
  });
});
