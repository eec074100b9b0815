import { expect, test } from "vitest";
import { insights } from "@/lib/protocol/insights";
import { callerByToken } from "@/lib/server/access/token-callers";
import { readNow } from "@/lib/server/screens/now";
import { apiOf } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject } from "../support/people";
import { PERSONAL_TOKEN } from "../support/server";

const server = await serverForFile();
const { owner } = server.api;

const [HOUR, DAY] = [3_600_000, 86_400_000];
const SONNET = "claude-sonnet-4-5";
const FINISHED = { type: "run.finished", outcome: "succeeded" };
const FAILING = { type: "tool.finished", tool: "Bash", input: { command: "make deploy" }, output: "denied", ok: false };
const started = (facts = {}) => ({ type: "run.started", quietSeconds: 86_400, ...facts });
const paid = (costUsd: number, model = "paid-1") => ({ type: "usage", model, inputTokens: 10, costUsd });
/** Estimated at $1.50. */
const TOKENS = { type: "usage", model: SONNET, outputTokens: 100_000 };
const UNPRICED = { type: "usage", model: "acme-1", outputTokens: 100_000 };
const ago = (ms: number, ...events: object[]) => events.map((event) => ({ ...event, at: server.now() - ms }));
const named = (shares) => shares.map(({ name, usd, previous }) => [name, usd, previous.usd]);

async function aProject() {
  const api = await addProject(server.url);
  const read = async (query = "") => insights.parse((await owner.get(`insights?project=${api.project}&${query}`)).body);
  return {
    ...api,
    read,
    spend: async (query = "") => (await read(query)).spend,
    async send(key: string, ...events: object[]) {
      server.pass(1000);
      await api.send(key, ...events);
      server.pass(1000);
    },
    async review(key: string, outcome = "accepted") {
      const { id, changes } = await api.run(key);
      const reply = await owner.post(`runs/${id}/review`, { outcome, tree: changes.tree, note: "See to it." });
      expect(reply.status).toBeLessThan(300);
    },
    async totals(token = PERSONAL_TOKEN) {
      const caller = await callerByToken(server.ctx, token);
      return (await readNow({ ...server.ctx, caller }, { project: api.project })).totals;
    },
  };
}

test("each breakdown adds up to the total, beside the week before, and a child works in its parent's repository", async () => {
  const api = await aProject();
  expect(await api.spend()).toBeNull();
  await api.send("long", ...ago(20 * DAY, started({ repo: "shop" }), paid(100)), ...ago(9 * DAY, paid(8)), paid(2));
  await api.send("child", started({ parent: "long" }));
  await api.send("grandchild", started({ parent: "child" }), TOKENS);
  await api.send("docs", ...ago(2 * DAY, started({ repo: "docs" }), paid(4)));
  await api.send("nowhere", started(), paid(1));

  const { total, buckets, repositories, models, people } = await api.spend("timeZone=Asia/Kolkata");
  expect(total).toEqual({
    usd: 8.5,
    estimated: true,
    partial: false,
    previous: { usd: 8, estimated: false, partial: false },
  });
  expect(named(repositories)).toEqual([
    ["docs", 4, 0],
    ["shop", 3.5, 8],
    [null, 1, 0],
  ]);
  expect(named(models)).toEqual([
    ["paid-1", 7, 8],
    [SONNET, 1.5, 0],
  ]);
  expect(models.map(({ estimated }) => estimated)).toEqual([false, true]);
  expect(buckets.reduce((sum, { usd }) => sum + usd, 0)).toBe(8.5);
  expect(buckets.filter(({ previous }) => previous.usd)).toMatchObject([{ usd: 4, previous: { usd: 8 } }]);
  expect(people).toEqual([]);
});

test("a call falls on the reader's day", async () => {
  const api = await aProject();
  const midnight = Math.floor(server.now() / DAY) * DAY - 3 * DAY + 18.5 * HOUR;
  await api.send(
    "night",
    { ...started(), at: midnight - HOUR },
    { ...paid(1), at: midnight - 1 },
    { ...paid(2), at: midnight },
  );
  const days = async (zone: string) => (await api.spend(`timeZone=${zone}`)).buckets.flatMap(({ usd }) => usd || []);
  expect([await days("Asia/Kolkata"), await days("UTC")]).toEqual([[1, 2], [3]]);
});

test("a model with no price is unknown, and a total says that it leaves it out, as it does a run with no usage", async () => {
  const api = await aProject();
  await api.send("new", started({ task: "lint", model: "acme-1" }), UNPRICED, FINISHED);
  expect((await api.spend()).total).toMatchObject({ usd: null, partial: true });
  await api.send("mixed", started({ task: "lint", model: "acme-1" }), UNPRICED, TOKENS, FINISHED);
  await api.send("known", started({ task: "lint", model: SONNET }), TOKENS, FINISHED);
  const { spend, tasks } = await api.read();
  expect(spend).toMatchObject({
    total: { usd: 3, partial: true },
    models: [
      { name: SONNET, partial: false },
      { name: "acme-1", usd: null, partial: true },
    ],
  });
  expect(tasks[0].models).toMatchObject([
    { model: "acme-1", medianCostUsd: null, costed: 0 },
    { model: SONNET, medianCostUsd: 1.5, costIsEstimated: true },
  ]);
  expect((await api.totals()).cost).toEqual({ usd: 3, estimated: true, partial: true, unpricedModels: ["acme-1"] });

  const other = await aProject();
  await other.send("paid", started(), paid(1));
  await other.send("mute", started(), FAILING);
  expect(await other.spend()).toMatchObject({ total: { usd: 1, partial: true }, unreportedRuns: 1 });
  expect((await other.totals()).cost).toMatchObject({ usd: 1, partial: true, unpricedModels: [] });
});

test("a subagent's tokens are counted once when its parent reports a total for both", async () => {
  const api = await aProject();
  await api.send("parent", started({ harness: "claude-code", task: "tidy" }), TOKENS);
  await api.send("parent/sub", started({ harness: "claude-code", parent: "parent" }), TOKENS, FINISHED);
  expect((await api.totals()).cost).toMatchObject({ usd: 3, estimated: true });
  await api.send("parent", { type: "usage", costUsd: 4 }, FINISHED);
  const { spend, tasks } = await api.read();
  const exact = { usd: 4, estimated: false };
  expect([spend.total, (await api.totals()).cost]).toMatchObject([exact, exact]);
  expect(tasks[0].models).toMatchObject([{ medianCostUsd: 4, costIsEstimated: false }]);
});

test("a stuck run counts with its children, until its alarm is dismissed", async () => {
  const api = await aProject();
  await api.send("fine", started(), paid(1));
  await api.send("loop", started(), paid(2), ...Array(8).fill(FAILING));
  await api.send("child", started({ parent: "loop" }), paid(4));
  expect((await api.spend()).stuck).toMatchObject({ usd: 6, runs: 1 });
  const alarm = (await api.run("loop")).findings.find(({ open }) => open);
  await owner.post(`findings/${alarm.id}/dismiss`);
  expect((await api.spend()).stuck).toMatchObject({ usd: 0, runs: 0 });
});

test("an accepted change costs what was spent since the acceptance before it, and an unknown cost is not averaged", async () => {
  const api = await aProject();
  const handIn = (tree: string) => [
    { type: "snapshot", tree, base: "t0", files: [{ path: "a.ts", added: 1, removed: 0 }] },
    { type: "run.idle", reason: "no_work" },
  ];
  const work = (key: string, tree: string, usage: object) =>
    api.send(key, started({ unattended: true }), usage, ...handIn(tree));
  await work("long", "t1", paid(50));
  await api.review("long");
  await work("long", "t2", paid(1));
  server.pass(2 * DAY);
  await api.review("long", "sent_back");
  await api.send("helper", started({ parent: "long" }), paid(2), FINISHED);
  await work("long", "t3", paid(4));
  await api.review("long");
  await work("long", "t4", paid(20));
  for (const [key, usage] of Object.entries({ small: TOKENS, unknown: UNPRICED })) {
    await work(key, "t1", usage);
    await api.review(key);
  }
  expect((await api.spend("days=1")).accepted).toMatchObject({
    changes: 3,
    costed: 2,
    each: { usd: 4.25, estimated: true, partial: false },
    runs: [
      { title: "long", usd: 7 },
      { title: "small", usd: 1.5 },
      { title: "unknown", usd: null },
    ],
  });
  expect((await api.spend()).accepted.runs[0]).toMatchObject({ changes: 2, usd: 57 });
});

test("spend is split by person, Now's total follows Mine and All, and an outsider sees none of it", async () => {
  const api = await aProject();
  const [ana, viewer] = [await addPerson(server.url, "reviewer"), await addPerson(server.url, "viewer")];
  const { token } = (await owner.post(`projects/${api.project}/tokens`, { name: "laptop", ownerId: ana.id })).body;
  await apiOf(server.url, token).send("hers", started(), paid(4, "secret-1"));
  await api.send("nobody's", started(), paid(1));
  expect(named((await api.spend()).people)).toEqual([
    ["The reviewer", 4, 0],
    [null, 1, 0],
  ]);
  const onNow = async ({ token }) => (await api.totals(token)).cost.usd;
  expect([await onNow(ana), await onNow(viewer)]).toEqual([5, 1]);
  await viewer.browser.call("PATCH", "me/now", { shows: "all" });
  expect(await onNow(viewer)).toBe(5);

  const seen = async () => (await viewer.caller.get("insights")).text;
  expect(await seen()).toContain("secret-1");
  await owner.call("PATCH", `projects/${api.project}/settings`, { restricted: true });
  expect(await seen()).not.toContain("secret-1");
});

test("Now's total has the runs that do not fit on the screen", async () => {
  const api = await aProject();
  const events = Array.from({ length: 62 }, (_, n) => [started(), paid(1)].map((one) => ({ ...one, run: `run-${n}` })));
  await api.agent.post("events", events.flat());
  expect(await api.totals()).toMatchObject({ runs: 62, cost: { usd: 62, estimated: false } });
});
