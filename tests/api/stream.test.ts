import { expect, onTestFinished, test, vi } from "vitest";
import { agent, chat, newTraceId, tracesOf } from "@/lib/otlp/examples";
import { POLL_OVERDUE_MS } from "@/lib/present/request";
import { parseChange } from "@/lib/server/runs/change-topic";
import { paceOf } from "@/lib/server/stream/screen-pace";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";
import { addPerson } from "../support/people";
import { until } from "../support/process";
import { addRestrictedProject } from "../support/restricted";
import { PERSONAL_TOKEN } from "../support/server";

const server = await serverForFile();
const { url, api } = server;

const read = { type: "tool.finished", tool: "Read", input: { file_path: "a.ts" } };
const edit = { type: "tool.finished", tool: "Edit", input: { file_path: "a.ts" }, ok: true };
const passed = { type: "verdict", ok: true, checks: [{ name: "tests", passed: 4, failed: 0 }] };
const ownTests = (exitCode: number, output: string) => ({
  type: "tool.finished",
  tool: "Bash",
  input: { command: "npx vitest run" },
  exitCode,
  output,
});

async function startRun(fields = {}) {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", ...fields }, read);
  return { key, id: (await api.run(key)).id };
}

async function listen(query: string, { at = url, token = PERSONAL_TOKEN } = {}) {
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(`${at}/api/v1/stream${query}`, { headers, signal: leave.signal });
  const chunks: string[] = [];
  const text = () => chunks.join("");
  const gather = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  reply.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(gather)
    .catch(() => {});
  return { text, hears: (part: string | RegExp) => until(() => text().match(part), `${part}`) };
}

test("a fold is announced as what it changed", async () => {
  const { key, id } = await startRun();
  // Not a listener, which on Postgres also gets the echo of earlier changes.
  const emit = vi.spyOn(server.ctx.bus, "emit");
  onTestFinished(() => emit.mockRestore());
  const send = (event: object) => () => api.send(key, event);
  let request: { id: string };
  for (const [what, act, kind] of [
    ["a step", send(read), "activity"],
    ["usage", send({ type: "usage", costUsd: 1 }), "activity"],
    ["the agent's own tests pass", send(ownTests(0, "Tests  4 passed (4)")), "proof"],
    ["they turn red", send(ownTests(1, "Tests  1 failed | 3 passed (4)")), "proof"],
    ["they pass again", send(ownTests(0, "Tests  4 passed (4)")), "proof"],
    ["a verdict", send(passed), "proof"],
    ["an edit after a pass", send(edit), "proof"],
    ["a further edit", send(edit), "activity"],
    ["a request", async () => (request = await api.ask(key)), "asked"],
    ["a decision", () => api.decide(request.id), "request"],
    ["a receipt", () => api.send(key, { type: "receipt", of: request.id }), "request"],
    ["the end of a turn", send({ type: "run.idle", reason: "needs_person" }), "status"],
    ["a verdict on a run at rest", send(passed), "status"],
    ["a finish", send({ type: "run.finished", outcome: "succeeded" }), "status"],
  ]) {
    emit.mockClear();
    await act();
    await server.sweep();
    const topics = emit.mock.calls.flatMap(([topics]) => [...topics]).filter((topic) => topic.includes(id));
    const kinds = new Set(topics.map((topic) => parseChange(topic.replace("changed:", "")).kind));
    expect([...kinds], what).toEqual([kind]);
  }
});

test.each([
  ["now", "activity", undefined],
  ["now", "status", "change"],
  ["now", "request", "change"],
  ["now", "asked", "change"],
  ["now", "proof", undefined],
  ["list", "proof", "change"],
  ["list", "activity", "activity"],
  ["run", "activity", undefined],
  ["run", "proof", undefined],
  ["run", "request", "activity"],
  ["settings", "activity", undefined],
  ["settings", "request", "activity"],
  ["settings", "asked", "activity"],
])("the screen %s hears of another run's %s as %s", (screen, kind, event) => {
  const change = { projectId: "p", runId: "other", parentId: null, kind };
  expect(paceOf({ screen, runId: "own" }, change, 1)?.event).toBe(event);
});

test("many screens hear of a new request together, and of a decision each at its own moment", () => {
  const delaysOf = (kind, streams) => {
    const change = { projectId: "p", runId: "r", parentId: null, kind };
    return Array.from({ length: 20 }, () => paceOf({ screen: "now" }, change, streams).delayMs);
  };
  expect(new Set(delaysOf("asked", 20))).toEqual(new Set([0]));
  expect(new Set(delaysOf("request", 1))).toEqual(new Set([100]));
  const delays = delaysOf("request", 20);
  expect(new Set(delays).size).toBeGreaterThan(1);
  expect(Math.max(...delays)).toBeLessThan(1700);
});

test("a step is a change to a plain stream, activity to its own and its parent's screen, and a row to Now", async () => {
  const parent = await startRun();
  const { key, id } = await startRun({ parent: parent.key });
  const queries = ["", `?screen=run&run=${id}`, `?screen=run&run=${parent.id}`, "?screen=now"];
  const [plain, own, above, now] = await Promise.all(queries.map((query) => listen(query)));
  await api.send(key, { type: "tool.started", call: "c", tool: "Bash", input: { command: "make all" } });
  await Promise.all([plain.hears("event: change"), now.hears("make all")]);
  // On Postgres, the echo of the runs' start may make it a change.
  const told = onPostgres ? /event: (activity|change)/ : /event: activity/;
  await Promise.all([own, above].map((stream) => stream.hears(told)));
  expect(plain.text()).not.toMatch(/event: (rows|activity)/);
});

test("a lost proof reaches Now as a row, and reads it again where a request's card shows that proof", async () => {
  const { key } = await startRun();
  const now = await listen("?screen=now");
  await api.send(key, passed);
  await now.hears("Verified");
  await api.ask(key, { blocking: false });
  const later = await listen("?screen=now");
  await api.send(key, edit);
  await Promise.all([later.hears("event: change"), later.hears("event: rows")]);
  expect(later.text()).not.toContain("Verified");
});

test("the screen of a run that joins another is read again, and follows that one", async () => {
  const [{ key }, trace] = [await startRun(), newTraceId()];
  const send = (...spans: Parameters<typeof tracesOf>[1]) =>
    api.agent.post("/v1/traces", tracesOf(trace, spans), { "content-type": "application/json" });
  await send(chat(2, 1));
  const screen = await listen(`?screen=run&run=${(await api.run(trace)).id}`);
  await send(agent({ "loopwatch.run": key }));
  await screen.hears("event: change");
  await api.send(key, passed);
  await screen.hears(/event: change.*event: change/s);
});

test("an agent that comes back to its request, or resumes after the answer, is announced once", async () => {
  const own = await serverForTest();
  const emit = vi.spyOn(own.ctx.bus, "emit");
  async function isShownAtOnce(act: () => Promise<unknown>) {
    emit.mockClear();
    await act();
    return emit.mock.calls.some(([topics]) => [...topics].some((topic) => /^changed:[^:]+$/.test(topic)));
  }
  const key = uniqueKey();
  const { id } = await own.api.ask(key);
  const poll = () => own.api.agent.get(`requests/${id}?wait=1`);
  await poll();
  own.pass(POLL_OVERDUE_MS + 1000);
  expect([await isShownAtOnce(poll), await isShownAtOnce(poll)]).toEqual([true, false]);
  await own.api.decide(id);
  own.pass(1000);
  const step = () => own.api.send(key, read);
  expect([await isShownAtOnce(step), await isShownAtOnce(step)]).toEqual([true, false]);
});

test("an outsider gets no row of a restricted project", async () => {
  const hidden = await addRestrictedProject(url);
  const [member, outsider] = [await hidden.addMember("viewer", "viewer"), await addPerson(url, "reviewer")];
  const [secret, open] = [uniqueKey(), await startRun()];
  const { id } = (await hidden.send(secret, read)).runs[0];
  const [inside, outside] = await Promise.all([member, outsider].map(({ token }) => listen("?screen=now", { token })));
  await hidden.send(secret, read);
  await api.send(open.key, read);
  await Promise.all([inside.hears(id), outside.hears(open.id)]);
  expect(outside.text()).not.toContain(id);
});

test.runIf(onPostgres)("a row reaches Now on another server", async () => {
  const other = await serverForTest({ databaseUrl: server.databaseUrl });
  await until(() => other.ctx.database.hears(), "the other server to listen");
  const { key, id } = await startRun();
  const now = await listen("?screen=now", { at: other.url });
  await api.send(key, read);
  await now.hears(id);
});

test.runIf(onPostgres)("a server hears its own change once, and not again from Postgres", async () => {
  const other = await serverForTest({ databaseUrl: server.databaseUrl, at: server.now() });
  await until(() => server.ctx.database.hears() && other.ctx.database.hears(), "both servers to listen");
  const heard: string[] = [];
  for (const topic of ["own", "reply"]) onTestFinished(server.ctx.bus.on(topic, () => heard.push(topic)));
  other.ctx.bus.on("own", () => other.ctx.bus.emit(["reply"]));
  server.ctx.bus.emit(["own"]);
  await until(() => heard.includes("reply"), "the other server's reply");
  expect(heard).toEqual(["own", "reply"]);
});
