import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { until } from "../support/process";
import { OWNER } from "../support/server";

const server = await serverForFile();
const { api } = server;

const push = { tool: "Bash", input: { command: "git push origin main" } };
const store = {
  id: "db",
  text: "Which store?",
  options: [{ label: "Postgres", recommended: true }, { label: "SQLite" }],
};
const open = (run: string, fields = {}) =>
  api.agent.post("requests", { run, kind: "approval", title: "Push?", ...fields });
const decide = (id: string, body: object) => api.owner.post(`requests/${id}/decision`, body);

/** Starts an agent's long-poll, and returns once the server has it. */
async function waiter(id: string) {
  const answer = api.agent.get(`requests/${id}?wait=55`);
  await until(async () => (await api.request(id)).lastPolledAt);
  return { answer };
}

test("a decision is recorded, then delivered, then resumed", async () => {
  const run = uniqueKey();
  const { status, body: asked } = await open(run, { action: push, context: "**Why**", call: "c1", commit: "abc1234" });
  expect(status).toBe(201);
  expect(asked).toMatchObject({
    run,
    action: push,
    context: "**Why**",
    status: "pending",
    decision: null,
    expiresAt: null,
  });
  expect(asked.url).toBe(`${api.url}/requests/${asked.id}`);
  expect((await api.run(run)).state).toBe("waiting");

  const { answer } = await waiter(asked.id);
  await api.decide(asked.id, { outcome: "approved", note: "Go" });
  const decision = { outcome: "approved", note: "Go", by: { kind: "person", name: OWNER.email } };
  expect((await answer).body).toMatchObject({ status: "decided", decision, deliveredAt: null, resumedAt: null });
  expect((await api.run(run)).state).toBe("working");

  // Neither a heartbeat nor an event that was spooled before the answer shows that the agent went on.
  await api.send(run, { type: "heartbeat" }, { type: "message", text: "old", at: server.now() - 60_000 });
  await api.send(run, { type: "receipt", of: asked.id });
  expect(await api.request(asked.id)).toMatchObject({
    deliveredAt: expect.any(String),
    applied: true,
    resumedAt: null,
  });
  await api.send(run, { type: "tool.started", call: "c1", ...push });
  expect((await api.request(asked.id)).resumedAt).toEqual(expect.any(String));
});

test("a receipt for a request that is still pending delivers nothing", async () => {
  const run = uniqueKey();
  const { id } = await api.ask(run);
  await api.send(run, { type: "receipt", of: id }, { type: "receipt", of: "no such id" });
  expect((await api.decide(id)).deliveredAt).toBeNull();
});

describe("asking twice", () => {
  test.each([{ key: "call-1" }, {}])("at once with %j makes one card and releases both waiters", async (key) => {
    const run = uniqueKey();
    const replies = await Promise.all([1, 2, 3].map(() => open(run, { ...key, action: push })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
    const [{ id }, ...more] = await api.pending(run);
    expect(more).toEqual([]);
    const waiters = [await waiter(id), await waiter(id)];
    await api.decide(id);
    for (const { answer } of waiters) expect((await answer).body.status).toBe("decided");
  });

  test("under one key is the same request for good, and with other content is refused", async () => {
    const run = uniqueKey();
    const { id } = await api.ask(run, { key: "k", action: push, expiresInSeconds: 600 });
    await api.decide(id, { outcome: "rejected" });
    const reordered = { input: push.input, tool: push.tool };
    expect(await open(run, { key: "k", action: reordered, expires_in_seconds: 590 })).toMatchObject({
      status: 200,
      body: { id, status: "decided" },
    });
    expect(await open(run, { key: "k", action: { ...push, input: "rm -rf ." } })).toMatchObject({
      status: 409,
      body: { code: "key_reused" },
    });
  });

  test("with no key, an old approval does not answer the same action again", async () => {
    const run = uniqueKey();
    const first = await api.ask(run, { action: push });
    await api.decide(first.id);
    expect(await open(run, { action: push })).toMatchObject({ status: 201, body: { status: "pending" } });
  });
});

describe("every way of closing releases the waiter", () => {
  test("a rejection, with its note", async () => {
    const { id } = await api.ask(uniqueKey());
    const { answer } = await waiter(id);
    await api.decide(id, { outcome: "rejected", note: "Not on a Friday" });
    expect((await answer).body.decision).toMatchObject({ outcome: "rejected", note: "Not on a Friday" });
  });

  test("an expiry, which is neither a rejection nor an approval", async () => {
    const run = uniqueKey();
    const { id } = await api.ask(run, { expiresInSeconds: 1 });
    const { answer } = await waiter(id);
    await server.sweepFor(1000);
    expect((await answer).body).toMatchObject({ status: "expired", decision: null });
    expect(await decide(id, { outcome: "approved" })).toMatchObject({
      status: 409,
      body: { request: { status: "expired" } },
    });
    await server.sweep();
    expect((await api.run(run)).state).toBe("working");
  });

  test("a withdrawal, which may be repeated", async () => {
    const { id } = await api.ask(uniqueKey());
    const { answer } = await waiter(id);
    expect((await api.agent.delete(`requests/${id}?reason=Answered+at+the+terminal`)).status).toBe(200);
    expect((await answer).body).toMatchObject({ status: "withdrawn", closedReason: "Answered at the terminal" });
    expect((await api.agent.delete(`requests/${id}`)).status).toBe(200);
    expect((await decide(id, { outcome: "approved" })).body.code).toBe("already_closed");
  });

  test("the run's finish, which leaves a request that does not block", async () => {
    const run = uniqueKey();
    const aside = await api.ask(run, { title: "By the way", blocking: false });
    expect((await api.run(run)).state).not.toBe("waiting");
    const { answer } = await waiter((await api.ask(run)).id);
    await api.send(run, { type: "run.finished", outcome: "cancelled" });
    expect((await answer).body.status).toBe("withdrawn");
    expect(await api.pending(run)).toMatchObject([{ id: aside.id }]);
    await api.decide(aside.id);
    expect((await api.run(run)).state).toBe("finished");
  });
});

test("a wait that runs out gives the pending request, and only an agent's counts as a poll", async () => {
  const { id } = await api.ask(uniqueKey());
  expect((await api.owner.get(`requests/${id}?wait=0.2`)).body).toMatchObject({
    status: "pending",
    lastPolledAt: null,
  });
  expect((await api.agent.get(`requests/${id}?wait=0.2`)).body).toMatchObject({
    status: "pending",
    lastPolledAt: expect.any(String),
  });
});

test("a double tap is one decision, and a rival is told who made it", async () => {
  const { id } = await api.ask(uniqueKey());
  const taps = await Promise.all([
    decide(id, { outcome: "approved" }),
    decide(id, { outcome: "approved", shown: ["a line"] }),
  ]);
  expect(taps.map(({ status }) => status)).toEqual([200, 200]);
  expect(taps[0].body.decision).toEqual(taps[1].body.decision);
  for (const loser of [await decide(id, { outcome: "rejected" }), await api.agent.delete(`requests/${id}`)]) {
    expect(loser).toMatchObject({
      status: 409,
      body: { code: "already_closed", request: { decision: taps[0].body.decision } },
    });
    expect(loser.body.detail).toContain(OWNER.email);
  }
});

test("an agent token cannot decide its own request", async () => {
  const { id } = await api.ask(uniqueKey());
  expect((await api.agent.post(`requests/${id}/decision`, { outcome: "approved" })).status).toBe(403);
  expect((await api.request(id)).status).toBe("pending");
});

describe("a decision that does not fit is refused and leaves the request pending", () => {
  const question = { kind: "question", questions: [store] };
  test.each([
    ["answers to an approval", {}, { outcome: "answered", answers: { answer: ["yes"] } }],
    ["an approval of a question", question, { outcome: "approved" }],
    ["no answer", question, { outcome: "answered", answers: {} }],
    ["a blank answer", question, { outcome: "answered", answers: { db: [" "] } }],
    ["an unknown question", question, { outcome: "answered", answers: { db: ["a"], other: ["b"] } }],
    ["two answers to one choice", question, { outcome: "answered", answers: { db: ["Postgres", "SQLite"] } }],
    ["an edit of what is not editable", { action: push }, { outcome: "approved", input: { command: "ls" } }],
    ["an edit on a rejection", { action: push, editable: true }, { outcome: "rejected", input: {} }],
    ["an unknown outcome", {}, { outcome: "maybe" }],
  ])("%s", async (_name, fields, decision) => {
    const { id } = await api.ask(uniqueKey(), fields);
    expect((await decide(id, decision)).status).toBe(422);
    expect((await api.request(id)).status).toBe("pending");
  });
});

test("free text answers any question, and a bare question has the id answer", async () => {
  const choice = await api.ask(uniqueKey(), { kind: "question", questions: [store] });
  expect((await api.decide(choice.id, { outcome: "answered", answers: { db: ["Redis"] } })).decision.answers).toEqual({
    db: ["Redis"],
  });
  expect((await api.ask(uniqueKey(), { kind: "question", title: "Why?" })).questions).toEqual([
    { id: "answer", text: "Why?" },
  ]);
});

test("an edit replaces the input, unless a secret was masked in it", async () => {
  const plain = await api.ask(uniqueKey(), { action: push, editable: true });
  const input = { command: "git push origin fix", extra_field: null };
  expect((await api.decide(plain.id, { outcome: "approved", input })).decision.input).toEqual(input);

  const action = { tool: "Bash", input: { command: `deploy --key sk-ant-${"a1B2".repeat(10)}; ls` } };
  const secret = await api.ask(uniqueKey(), { action, editable: true });
  expect(secret).toMatchObject({
    editable: false,
    masked: true,
    action: { input: { command: "deploy --key [masked]; ls" } },
  });
  expect((await decide(secret.id, { outcome: "approved", input })).status).toBe(422);
  expect((await api.decide(secret.id)).decision).not.toHaveProperty("input");
});

test("what a person approves is never cut: it is whole up to 1 MiB, and refused past that", async () => {
  const content = "line\n".repeat(150_000);
  const { id } = await api.ask(uniqueKey(), { action: { tool: "Write", input: { content } } });
  expect((await api.request(id)).action.input.content).toBe(content);
  expect((await open(uniqueKey(), { context: "x".repeat(1024 * 1024) })).status).toBe(413);
});

test("a request with no title is refused by name", async () => {
  expect(await open(uniqueKey(), { title: undefined })).toMatchObject({
    status: 422,
    body: { detail: "`title` is required." },
  });
});

test("a new request reopens a finished run, even one whose clock runs ahead, and an older finish leaves it", async () => {
  const run = uniqueKey();
  await api.send(run, { type: "run.finished", outcome: "succeeded", at: server.now() + 120_000 });
  const { id } = await api.ask(run);
  await api.send(run, { type: "run.finished", outcome: "failed", at: server.now() - 120_000 });
  expect(await api.run(run)).toMatchObject({ state: "waiting", outcome: null });
  expect((await api.request(id)).status).toBe("pending");
});

test("a finish that a slow clock dates before the answered request still ends the run", async () => {
  const run = uniqueKey();
  const at = server.now() - 30_000;
  await api.send(run, { type: "run.started", at });
  for (const title of ["Push?", "Merge?"]) await api.decide((await api.ask(run, { title })).id);
  await api.send(run, { type: "run.finished", outcome: "succeeded", at: at + 1000 });
  expect(await api.run(run)).toMatchObject({ state: "finished", outcome: "succeeded" });
  await api.decide((await api.ask(run)).id);
  await server.sweep();
  expect((await api.run(run)).state).toBe("working");
});

test("a finish withdraws requests and cancels directives even if its batch starts the run again", async () => {
  const run = uniqueKey();
  const { id } = await api.ask(run);
  await api.owner.post(`runs/${(await api.run(run)).id}/directives`, { kind: "stop" });
  const reply = await api.send(run, { type: "run.finished", outcome: "failed" }, { type: "run.started" });
  expect(reply.directives).toEqual([]);
  expect((await api.request(id)).status).toBe("withdrawn");
  expect((await api.run(run)).state).toBe("working");
});

test("a sender's own fields come back with its request", async () => {
  const { id } = await api.ask(uniqueKey(), { x_ticket: { my_id: 7 }, other: 1, status: "decided" });
  const request = await api.request(id);
  expect(request).toMatchObject({ x_ticket: { my_id: 7 }, status: "pending" });
  expect(request).not.toHaveProperty("other");
});
