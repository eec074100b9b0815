import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const queued = async (key: string, wait = 0) => (await api.agent.get(`directives?run=${key}&wait=${wait}`)).body.items;
const receipt = (key: string, { id }, more = {}) => api.send(key, { type: "receipt", of: id, ...more });

async function started(fields = {}) {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", ...fields });
  return key;
}

test("a directive comes with every reply, oldest first, until its receipt", async () => {
  const key = await started();
  const waiting = queued(key, 55);
  const first = await api.direct(key, { kind: "steer", text: "Try the cache" });
  expect(await waiting).toMatchObject([{ id: first.id, run: key, kind: "steer", text: "Try the cache" }]);
  const second = await api.direct(key, { kind: "pause" });
  expect((await api.send(key, { type: "heartbeat" })).directives).toMatchObject([{ id: first.id }, { id: second.id }]);
  expect((await receipt(key, first)).directives).toMatchObject([{ id: second.id }]);
  await receipt(key, second, { applied: false, note: "This harness cannot pause" });
  expect(await queued(key)).toEqual([]);
  expect((await api.run(key)).state).toBe("working");
});

test("a run is paused from one receipt to the other, and a stop ends it", async () => {
  const key = await started();
  const states = [];
  for (const kind of ["pause", "resume", "stop"]) {
    const directive = await api.direct(key, { kind });
    states.push((await api.run(key)).state);
    await receipt(key, directive);
    states.push((await api.run(key)).state);
  }
  expect(states).toEqual(["working", "paused", "paused", "working", "working", "finished"]);
  expect((await api.run(key)).outcome).toBe("cancelled");
});

test("finishing cancels what was not delivered, and a finished run takes no more", async () => {
  const key = await started();
  await api.direct(key, { kind: "stop" });
  expect((await api.send(key, { type: "run.finished", outcome: "succeeded" })).directives).toEqual([]);
  const { id } = await api.run(key);
  expect((await api.owner.post(`runs/${id}/directives`, { kind: "pause" })).body.code).toBe("run_finished");
  expect((await api.owner.post(`runs/${id}/directives`, { kind: "steer" })).status).toBe(422);
});

/** A run whose finish is dated between a steer and a directive of this kind, and arrives after both. */
async function finishedLate(kind: string) {
  const key = await started();
  await api.direct(key, { kind: "steer", text: "Before the finish" });
  const at = server.now() + 1000;
  server.pass(60_000);
  const later = await api.direct(key, { kind, text: "After it" });
  await api.send(key, { type: "run.finished", outcome: "succeeded", at });
  return { key, at, later };
}

test.each(["stop", "pause", "steer"])("a finish from a backlog leaves a %s that was sent after it", async (kind) => {
  const { key, at, later } = await finishedLate(kind);
  await api.send(key, { type: "usage", inputTokens: 5, at: at + 1 });
  expect(await queued(key)).toMatchObject([{ id: later.id }]);
  server.pass(3_600_000);
  expect((await api.send(key, { type: "run.started", at: at + 2 })).directives).toMatchObject([{ id: later.id }]);
});

test("a stop for a run that had really ended does not stop it when it is started again much later", async () => {
  const { key } = await finishedLate("stop");
  server.pass(3_600_000);
  expect((await api.send(key, { type: "run.started" })).directives).toEqual([]);
});

test("a finish from a backlog withdraws only the requests from before it", async () => {
  const run = await started();
  const ask = async (title: string) => (await api.agent.post("requests", { run, kind: "approval", title })).body.id;
  const before = await ask("Before?");
  const at = server.now() + 1000;
  server.pass(60_000);
  const after = await ask("After?");
  await api.send(run, { type: "run.finished", outcome: "succeeded", at });
  const statusOf = async (id: string) => (await api.agent.get(`requests/${id}`)).body.status;
  expect([await statusOf(before), await statusOf(after)]).toEqual(["withdrawn", "pending"]);
});

test("a pause reaches descendants, even one that starts later, and a steer does not", async () => {
  const parent = await started();
  const child = await started({ parent });
  await api.direct(parent, { kind: "steer", text: "Only you" });
  await api.direct(parent, { kind: "pause" });
  const grandchild = await started({ parent: child });
  for (const key of [child, grandchild]) {
    const [pause, ...more] = await queued(key);
    expect([pause.kind, pause.run, more]).toEqual(["pause", key, []]);
    await receipt(key, pause);
    expect((await api.run(key)).state).toBe("paused");
  }
  expect(await queued(parent)).toHaveLength(2);
});
