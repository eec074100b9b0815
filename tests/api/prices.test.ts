import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { spendRows } from "@/lib/server/spend/rows";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const HOUR = 3_600_000;
const ago = (ms: number) => new Date(server.now() - ms).toISOString();
/** Opus 4.6 costs $25 for a million tokens of output. */
const opus = (usd: number, more = {}) => ({
  type: "usage",
  model: "claude-opus-4-6",
  outputTokens: usd * 40_000,
  ...more,
});
const total = (costUsd: number, more = {}) => ({ type: "usage", call: "cost-state", costUsd, ...more });

/** What each stored call of these runs cost, oldest first. */
async function stored(...keys: string[]) {
  const ids = await Promise.all(keys.map(async (key) => (await api.run(key)).id));
  const rows = await server.query(
    sql`select usd from ${spendRows(server.ctx, { from: new Date(0) })} as spent where run_id::text in ${ids} order by at, usd`,
  );
  return rows.map(({ usd }) => usd && Number(usd.toFixed(6)));
}

test("each model is priced by itself, and cached tokens at their own prices", async () => {
  const key = uniqueKey();
  const cached = { inputTokens: 100_000, cacheReadTokens: 80_000, cacheWriteTokens: 10_000, outputTokens: 1000 };
  await api.send(key, opus(0, { ...cached, cacheWriteHourTokens: 4000 }), {
    type: "usage",
    model: "gpt-5.3-codex",
    outputTokens: 100_000,
  });
  const usd = 0.05 + 0.04 + 0.0375 + 0.04 + 0.025 + 1.4;
  expect(await api.run(key)).toMatchObject({
    usage: { costUsd: null, estimatedCostUsd: expect.closeTo(usd, 8) },
    cost: { usd: expect.closeTo(usd, 8), estimated: true, partial: false },
  });
});

test("a repeated, a late and an imported call each count once", async () => {
  const key = uniqueKey();
  await api.send(key, opus(7, { source: "import", at: ago(3 * HOUR) }));
  expect(await stored(key)).toEqual([7]);
  await api.send(key, opus(1, { call: "a" }), ...Array.from({ length: 40 }, () => ({ type: "heartbeat" })));
  await api.send(key, opus(2, { call: "a" }));
  await api.send(key, opus(4, { at: ago(HOUR) }));
  expect([await stored(key), (await api.run(key)).cost.usd]).toEqual([[4, 2], 6]);
});

test("a total at exit replaces the estimates before it, its subagents' too, and a resumed run adds to it", async () => {
  const key = uniqueKey();
  const [subagent, other] = [`${key}:agent`, uniqueKey()];
  const started = { type: "run.started", harness: "claude-code", at: ago(4 * HOUR) };
  await api.send(key, started, opus(1, { at: ago(3 * HOUR) }));
  await api.send(subagent, { ...started, parent: key }, opus(3, { at: ago(2 * HOUR) }));
  await api.send(other, { ...started, parent: key }, opus(10, { at: ago(2 * HOUR) }));
  const family = async () => (await api.owner.get(`runs/${(await api.run(key)).id}/limits`)).body.spent.costUsd;
  expect(await family()).toBe(14);

  await api.send(key, total(8, { at: ago(HOUR) }));
  expect([await stored(key, subagent), await family()]).toEqual([[2, 6], 18]);
  expect((await api.run(key)).cost).toMatchObject({ usd: 8, estimated: false });

  await api.send(key, opus(4));
  expect(await api.run(key)).toMatchObject({ usage: { costUsd: 8 }, cost: { usd: 12, estimated: true } });
  expect(await stored(key, subagent)).toEqual([2, 6, 4]);
  await api.send(key, total(16));
  expect([await stored(key, subagent), await family()]).toEqual([[2, 6, 8], 26]);
});

test("a subagent that goes on after a total is counted once by its limit, the report and the CSV", async () => {
  const key = uniqueKey();
  const subagent = `${key}:agent`;
  const started = { type: "run.started", harness: "claude-code", repo: key, at: ago(4 * HOUR) };
  await api.send(key, started, opus(1, { at: ago(3 * HOUR) }), total(5, { at: ago(HOUR) }));
  await api.send(subagent, { ...started, parent: key }, opus(3, { at: ago(2 * HOUR) }), opus(2));
  const { id } = await api.run(key);
  expect((await api.owner.get(`runs/${id}/limits`)).body.spent.costUsd).toBe(7);
  expect((await api.owner.get(`runs/${id}/report`)).text).toContain("Cost: about $7.00, with its child runs");
  const [heading, ...rows] = (await api.owner.get(`runs.csv?repo=${key}`)).text.trim().split("\r\n");
  const column = heading.split(",").reverse().indexOf("spentUsd");
  expect(rows.map((row) => row.split(",").at(-1 - column)).sort()).toEqual(["2", "5"]);
});

test.each([
  ["idle", [{ type: "run.idle", reason: "no_work" }], 1000],
  ["silent", [], 72 * HOUR],
])("after an upgrade, a run that is %s meets its cost limit only when it goes on", async (_name, events, ms) => {
  const { api, pass, query, sweep } = await serverForTest();
  await api.send("old", { type: "run.started" }, opus(9), ...events);
  pass(ms);
  await sweep();
  await query(sql`delete from loopwatch.outbox`);
  await query(sql`update loopwatch.projects set settings = '{"limits": {"costUsd": 5}}'`);
  await query(sql`update loopwatch.runs set fold_version = 0, summary_version = 0`);
  await sweep();
  await sweep();
  expect([await api.pending("old"), await query(sql`select kind from loopwatch.outbox`)]).toEqual([[], []]);
  expect((await api.send("old", opus(1))).directives).toMatchObject([{ kind: "pause" }]);
  const asked = await api.pending("old");
  pass(2 * HOUR);
  await api.owner.call("PATCH", "projects/default/settings", { limits: { costUsd: 5, tokens: 1e9 } });
  await sweep();
  expect(await api.pending("old")).toMatchObject([{ id: asked[0].id }]);
});

test("a trace's cost stands for its own call alone, until it is taken back", async () => {
  const key = uniqueKey();
  const source = "otlp";
  const beats = Array.from({ length: 30 }, () => ({ type: "heartbeat", source }));
  // The second call is the last entry before a checkpoint, and its cost the first after it.
  await api.send(key, opus(1, { source, call: "a" }), ...beats, opus(2, { source, call: "b" }));
  await api.send(key, total(5, { source, call: "b/cost" }));
  expect([await stored(key), (await api.run(key)).cost.usd]).toEqual([[1, 5], 6]);
  await api.send(key, { type: "usage", source, call: "b/cost" });
  expect([await stored(key), (await api.run(key)).cost.usd]).toEqual([[1, 2], 3]);
});

test("a cost that comes with no tokens at all is stored as it is", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "usage", costUsd: 1 }, { type: "usage", costUsd: 2 });
  expect(await stored(key)).toEqual([1, 2]);
});

test("a model with no price is unknown until an owner prices it, which reaches stored runs and their limits", async () => {
  const key = uniqueKey();
  const own = { type: "usage", model: "Acme/Coder-20260101", inputTokens: 1_000_000 };
  await api.send(key, { type: "run.started", limits: { costUsd: 5 } }, opus(1), own);
  const before = await api.run(key);
  expect(before).toMatchObject({ usage: { estimatedCostUsd: null }, cost: { usd: 1, partial: true } });
  expect(before.blindSpots).toContain("The cost limit cannot hold, because Acme/Coder-20260101 has no price.");
  expect((await api.owner.get("prices")).body.items[0]).toMatchObject({ model: "acme/coder-20260101", price: null });

  const price = { model: "Coder", input: 6, output: 6 };
  expect((await api.agent.call("PUT", "prices", price)).status).toBe(403);
  for (const bad of [{ input: -1 }, { model: "[1m]" }, { output: undefined }])
    expect((await api.owner.call("PUT", "prices", { ...price, ...bad })).status).toBeGreaterThanOrEqual(400);
  expect((await api.owner.call("PUT", "prices", price)).status).toBe(200);
  await server.sweep();
  expect([(await api.run(key)).usage.estimatedCostUsd, await stored(key)]).toEqual([7, [1, 6]]);
  expect(await api.pending(key)).toMatchObject([{ context: expect.stringContaining("of $5, by an estimate") }]);

  expect((await api.owner.call("DELETE", "prices?model=coder")).status).toBe(204);
  expect((await api.owner.call("DELETE", "prices?model=coder")).status).toBe(404);
  await server.sweep();
  expect(await stored(key)).toEqual([1, null]);
  const { items } = (await api.owner.get("audit?action=price")).body;
  expect(items.map(({ action }) => action).sort()).toEqual(["price.removed", "price.set"]);
});

test.runIf(onPostgres)("a price that is set on one server holds on another", async () => {
  const other = await serverForTest({ databaseUrl: server.databaseUrl });
  const [key, call] = [uniqueKey(), { type: "usage", model: "in-house", outputTokens: 1_000_000 }];
  await other.api.send(key, call);
  await api.owner.call("PUT", "prices", { model: "in-house", input: 1, output: 2 });
  await other.api.send(key, call);
  expect((await other.api.run(key)).usage.estimatedCostUsd).toBe(4);
});
