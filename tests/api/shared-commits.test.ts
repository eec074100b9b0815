import { eq, sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { tokens } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { transact } from "@/lib/server/context/transact";
import { foldListeners } from "@/lib/server/runs/log/write";
import { apiOf, uniqueKey } from "../support/api";
import { onPostgres, serverForFile } from "../support/in-process/server";
import { AGENT_TOKEN } from "../support/server";

const server = await serverForFile();
const { api } = server;
const EDIT = { type: "tool.finished", tool: "Edit", input: { file_path: "a.ts" }, ok: true };

/** With no socket in between, so that calls which are made together arrive together. */
async function post(run: string, event = {}, token = AGENT_TOKEN) {
  const body = JSON.stringify({ run, type: "message", text: "Hello", ...event });
  const reply = await server.fetch("/api/v1/events", {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body,
  });
  return { status: reply.status, ...(await reply.json()) };
}

async function startRuns(count: number, through = api, facts = {}) {
  const keys = Array.from({ length: count }, () => uniqueKey());
  for (const key of keys) await through.send(key, { type: "run.started", ...facts });
  return keys;
}

const eventCounts = (keys: string[]) => Promise.all(keys.map(async (key) => (await api.run(key)).eventCount));

test("events that come together share a transaction, and each sender hears only of its own", async () => {
  const keys = await startRuns(8);
  const steer = await api.owner.post(`runs/${(await api.run(keys[2])).id}/directives`, { kind: "steer", text: "Go" });
  const replies = await Promise.all(keys.map((key) => post(key, { id: "together" })));
  expect(replies).toMatchObject(keys.map((key) => ({ accepted: 1, duplicates: 0, runs: [{ key }] })));
  expect(replies.map(({ directives }) => directives.map(({ id }) => id))).toEqual(
    keys.map((_, at) => (at === 2 ? [steer.body.id] : [])),
  );
  const transactions = await server.query(sql`select distinct xmin::text from loopwatch.run_log where id = 'together'`);
  expect(transactions.length).toBeLessThan(keys.length);
});

test("the same event from two senders at once is accepted once", async () => {
  const [key] = await startRuns(1);
  const replies = await Promise.all([post(key, { id: "twice" }), post(key, { id: "twice" })]);
  expect(replies.map(({ accepted, duplicates }) => [accepted, duplicates]).sort()).toEqual([
    [0, 1],
    [1, 0],
  ]);
  expect(await eventCounts([key])).toEqual([2]);
});

test("a new run among them is stored too", async () => {
  const keys = [uniqueKey(), ...(await startRuns(2))];
  await Promise.all(keys.map((key) => post(key)));
  expect(await eventCounts(keys)).toEqual([1, 2, 2]);
});

test("a token that another server has revoked is refused, and the others are stored", async () => {
  const made = (await api.owner.post("projects/default/tokens", { name: "laptop" })).body;
  const [revoked] = await startRuns(1, apiOf(server.url, made.token));
  const others = await startRuns(2);
  await server.ctx.db.update(tokens).set({ revokedAt: new Date() }).where(eq(tokens.id, made.id));
  const replies = await Promise.all([
    post(revoked, {}, made.token),
    post(others[0], {}, made.token),
    ...others.map((key) => post(key)),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 200, 200]);
  expect(await eventCounts([revoked, ...others])).toEqual([1, 2, 2]);
});

test("an event that cannot be stored fails alone", async () => {
  const keys = await startRuns(4);
  foldListeners(server.ctx).push(async (_, folded) => {
    if (folded.some(({ run }) => run.key === keys[1])) throw new Error("The listener has failed.");
  });
  onTestFinished(() => void foldListeners(server.ctx).pop());
  const replies = await Promise.all(keys.map((key) => post(key)));
  expect(replies.map(({ status }) => status)).toEqual([200, 500, 200, 200]);
  expect(server.takeErrors()).toHaveLength(1);
  expect(await eventCounts(keys)).toEqual([2, 1, 2, 2]);
});

test("a parent has lost its pass by the time that its child's edit is acknowledged", async () => {
  const [parent, other] = await startRuns(2);
  const [child] = await startRuns(1, api, { parent });
  await api.send(parent, { type: "verdict", ok: true, checks: [{ name: "tests", passed: 4, failed: 0 }] });
  expect((await api.run(parent)).verified).toBe(true);
  server.pass(1000);
  const first = post(other);
  await post(child, EDIT);
  expect((await api.run(parent)).verified).toBe(false);
  await first;
});

test.runIf(onPostgres)("a run that is locked holds up only its own events", async () => {
  const [held, ...free] = await startRuns(3);
  const waiting = await transact(server.ctx, "main", async (tx) => {
    await tx.db.select().from(runs).where(eq(runs.key, held)).for("no key update");
    const reply = post(held);
    expect(await Promise.all(free.map((key) => post(key)))).toMatchObject([{ accepted: 1 }, { accepted: 1 }]);
    return { reply };
  });
  expect(await waiting.reply).toMatchObject({ accepted: 1 });
});

test("a parent that cannot be folded fails only its child's event", async () => {
  const [parent, other] = await startRuns(2);
  const [child] = await startRuns(1, api, { parent });
  foldListeners(server.ctx).push(async (_, folded) => {
    if (folded.some(({ run }) => run.key === parent)) throw new Error("The listener has failed.");
  });
  onTestFinished(() => void foldListeners(server.ctx).pop());
  const replies = await Promise.all([post(child, EDIT), post(other)]);
  expect(server.takeErrors()).not.toEqual([]);
  expect(replies.map(({ status }) => status)).toEqual([500, 200]);
});

test.runIf(onPostgres)("a parent that is locked holds up only its own family", async () => {
  const [held, free, other] = await startRuns(3);
  const [child] = await startRuns(1, api, { parent: held });
  const [otherChild] = await startRuns(1, api, { parent: free });
  const waiting = await transact(server.ctx, "main", async (tx) => {
    await tx.db.select().from(runs).where(eq(runs.key, held)).for("no key update");
    const reply = post(child, EDIT);
    expect(await Promise.all([post(other), post(otherChild, EDIT)])).toMatchObject([{ accepted: 1 }, { accepted: 1 }]);
    return { reply };
  });
  expect(await waiting.reply).toMatchObject({ accepted: 1 });
});

test("a run has lost its pass by the time that an edit two levels below it is acknowledged", async () => {
  const [top, other] = await startRuns(2);
  const [parent] = await startRuns(1, api, { parent: top });
  const children = await startRuns(3, api, { parent });
  await api.send(top, { type: "verdict", ok: true, checks: [{ name: "tests", passed: 4, failed: 0 }] });
  expect((await api.run(top)).verified).toBe(true);
  server.pass(1000);
  const replies = [post(other), ...children.map((key) => post(key, EDIT))];
  await replies.at(-1);
  expect((await api.run(top)).verified).toBe(false);
  await Promise.all(replies);
});

test("a pause rides on the reply to the event that reaches a limit, and on no other", async () => {
  const [parent] = await startRuns(1, api, { limits: { costUsd: 1 } });
  const [child] = await startRuns(1, api, { parent });
  const [other] = await startRuns(1);
  const spend = { type: "usage", costUsd: 2 };
  const replies = await Promise.all([post(other, spend), post(child, spend)]);
  expect(replies).toMatchObject([{ directives: [] }, { directives: [{ run: child, kind: "pause" }] }]);
});

test("a receipt that one run sends for another has been folded when it is acknowledged", async () => {
  const [paused, sender, other] = await startRuns(3);
  const pause = await api.owner.post(`runs/${(await api.run(paused)).id}/directives`, { kind: "pause" });
  await Promise.all([post(other), post(sender, { type: "receipt", of: pause.body.id, text: undefined })]);
  expect((await api.run(paused)).state).toBe("paused");
});
