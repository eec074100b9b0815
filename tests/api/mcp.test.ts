import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, describe, expect, test } from "vitest";
import { callerFor, callerWith, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { until } from "../support/process";
import { AGENT_TOKEN, PERSONAL_TOKEN } from "../support/server";

const server = await serverForFile();
const { api } = server;

async function connect(options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const requestInit = { headers: { authorization: `Bearer ${AGENT_TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${api.url}/mcp`), { requestInit }));
  return client;
}

const client = await connect();
afterAll(() => client.close());

async function call(name, input, { through = client, ...options } = {}) {
  const result = await through.callTool({ name, arguments: input }, options);
  return result.isError ? { error: result.content[0].text } : result.structuredContent;
}
const push = (run, more = {}) => ({
  run,
  key: "push-1",
  title: "Push?",
  action: { tool: "Bash", input: { command: "git push" } },
  waitSeconds: 0,
  ...more,
});
const firstPending = (run) => until(async () => (await api.pending(run))[0]);

describe.each([
  ["2025", {}],
  ["2026", { versionNegotiation: { mode: "auto" } }],
])("a client of the %s protocol", (_era, options) => {
  test("waits for an approval, gets the edited input, and is shown as having it", async () => {
    const through = await connect(options);
    const run = uniqueKey();
    const waiting = call("request_approval", push(run, { editable: true, waitSeconds: 45 }), { through });
    const { id } = await firstPending(run);
    await api.decide(id, { outcome: "approved", input: { command: "git push -n" } });
    expect(await waiting).toMatchObject({ id, outcome: "approved", input: { command: "git push -n" } });
    expect((await api.request(id)).deliveredAt).not.toBeNull();
    await through.close();
  });
});

test("offers no tool that decides", async () => {
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual([
    "request_approval",
    "ask_question",
    "wait_for_decision",
    "withdraw_request",
    "report_progress",
    "report_verdict",
    "finish_run",
    "attach",
  ]);
});

test("answers pending, and another connection collects the answer", async () => {
  const run = uniqueKey();
  const questions = [{ id: "db", text: "Which store?", options: [{ label: "Postgres" }] }];
  const asked = await call("ask_question", { run, key: "q", title: "Which store?", questions, waitSeconds: 0.2 });
  expect(asked).toMatchObject({ outcome: "pending", next: expect.stringContaining("wait_for_decision") });
  await api.decide(asked.id, { outcome: "answered", answers: { db: ["Postgres"] } });
  const through = await connect();
  expect((await call("wait_for_decision", { id: asked.id }, { through })).answers).toEqual({ db: ["Postgres"] });
  await through.close();
});

test("a client's timeout leaves the request pending, and its retry finds the same one", async () => {
  const run = uniqueKey();
  await expect(call("request_approval", push(run, { waitSeconds: 45 }), { timeout: 500 })).rejects.toThrow(/timed out/);
  const { id } = await firstPending(run);
  expect(await call("request_approval", push(run))).toMatchObject({ id, outcome: "pending" });
  await api.decide(id, { outcome: "rejected", note: "Not on a Friday" });
  expect(await call("request_approval", push(run))).toMatchObject({ outcome: "rejected", note: "Not on a Friday" });
});

test("says when an approval was handed over before", async () => {
  const run = uniqueKey();
  await api.decide((await call("request_approval", push(run))).id);
  expect((await call("request_approval", push(run))).next).toMatch(/Take the action once/);
  expect((await call("request_approval", push(run))).next).toMatch(/needs a new key/);
});

test("expired and withdrawn are not approved", async () => {
  const run = uniqueKey();
  const waiting = call("request_approval", push(run, { expiresInSeconds: 60, waitSeconds: 45 }));
  await firstPending(run);
  server.pass(60_000);
  await server.sweep();
  expect((await waiting).outcome).toBe("expired");
  const { id } = await call("request_approval", push(run, { key: "push-2" }));
  expect((await call("withdraw_request", { id })).outcome).toBe("withdrawn");
  expect(await api.pending(run)).toEqual([]);
});

test("bad input is named, and files nothing", async () => {
  const run = uniqueKey();
  expect((await call("request_approval", push(run, { title: " " }))).error).toMatch(/title/);
  expect((await call("request_approval", push(run, { key: undefined }))).error).toMatch(/key/);
  expect((await call("report_verdict", { run, checks: [] })).error).toMatch(/checks/);
  expect((await call("wait_for_decision", { id: "nonsense" })).error).toMatch(/^not_found/);
  expect((await call("withdraw_request", { id: "nonsense" })).error).toMatch(/^not_found/);
  await expect(call("request_approval", push(run, { context: "x".repeat(1_100_000) }))).rejects.toThrow(/1 MiB/);
  expect(await api.run(run)).toBeUndefined();
  await call("request_approval", push(run));
  expect((await call("request_approval", push(run, { title: "Other" }))).error).toMatch(/^key_reused/);
});

test("takes only an agent token", async () => {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  expect((await callerWith(api.url, {}).post("/mcp", ping)).status).toBe(401);
  expect((await callerFor(api.url, PERSONAL_TOKEN).post("/mcp", ping)).status).toBe(403);
  expect((await api.agent.get("/mcp")).status).toBe(405);
});

test("reports progress and a finish, and promises no heartbeats", async () => {
  const run = uniqueKey();
  await call("report_progress", { run, title: "Migrate", message: "Half\0done", metric: { name: "rows", value: 5 } });
  expect(await api.run(run)).toMatchObject({ title: "Migrate", harness: "mcp", state: "working" });
  expect(await api.events(run)).toMatchObject([{ quietSeconds: 31_536_000 }, {}, { text: "Half\uFFFDdone" }, {}]);
  await call("finish_run", { run, outcome: "gave_up" });
  expect(await api.run(run)).toMatchObject({ state: "finished", outcome: "gave_up" });
});

test("the agent's pass is judged by the maker, and does not clear another judge's failure", async () => {
  const run = uniqueKey();
  await api.send(run, { type: "verdict", ok: false, checks: [{ name: "tests", failed: 2 }] });
  await call("report_verdict", { run, judge: "ci", checks: [{ name: "tests", ok: true, passed: 9 }] });
  expect((await api.verdicts(run)).map((verdict) => verdict.byMaker)).toEqual([false, true]);
  expect((await api.run(run)).verified).toBe(false);
});

test("hands over a steer once, declines a pause, and a stop ends a wait", async () => {
  const run = uniqueKey();
  const { id } = await call("request_approval", push(run));
  await api.direct(run, { kind: "steer", text: "Use the replica" });
  await api.direct(run, { kind: "pause" });
  expect((await call("report_progress", { run, message: "a" })).directives).toMatchObject([
    { text: "Use the replica" },
  ]);
  expect((await call("report_progress", { run, message: "b" })).directives).toBeUndefined();
  await api.direct(run, { kind: "stop" });
  const last = await call("wait_for_decision", { id, waitSeconds: 0 });
  expect(last).toMatchObject({ outcome: "withdrawn", directives: [{ kind: "stop" }] });
  expect((await api.run(run)).outcome).toBe("cancelled");
});

test("leaves the clock and the directives of a harness's run to the harness", async () => {
  const run = uniqueKey();
  await api.send(run, { type: "run.started", harness: "codex" });
  await api.direct(run, { kind: "pause" });
  expect((await call("report_progress", { run, message: "a" })).directives).toBeUndefined();
  expect((await api.agent.get(`directives?run=${run}`)).body.items).toHaveLength(1);
  expect((await api.events(run)).map((event) => event.type)).toEqual(["run.started", "message"]);
});

test("an agent attaches its diff, and reports a plan and work to review", async () => {
  const run = uniqueKey();
  const { id: patch } = await call("attach", { name: "work.diff", text: "+1768\n" });
  expect(String(await api.attachment(patch))).toBe("+1768\n");
  expect((await call("attach", { name: "empty" })).error).toContain("either `text` or `base64`");
  const snapshot = { tree: "t1", patch, files: [{ path: "a.csv", added: 1 }] };
  const items = [{ item: "1", state: "done", evidence: [{ attachment: patch }] }];
  await call("report_progress", { run, message: "Read it", review: true, items, snapshot });
  await call("finish_run", { run, outcome: "succeeded" });
  expect(await api.run(run)).toMatchObject({ plan: { done: 1 }, review: { status: "ready", tree: "t1" } });
});

test("a page of another origin gets 403, with or without a token", async () => {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const statusFor = async (origin, token = AGENT_TOKEN) => {
    const accept = "application/json, text/event-stream";
    const headers = { origin, accept, authorization: `Bearer ${token}`, "content-type": "application/json" };
    return (await fetch(`${api.url}/mcp`, { method: "POST", headers, body })).status;
  };
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null"])
    expect([await statusFor(origin), await statusFor(origin, "wrong")]).toEqual([403, 403]);
  expect(await statusFor(api.url)).toBe(200);
});

test("approvers of whom nobody may decide are reported without a wait", async () => {
  const run = uniqueKey();
  const reply = await call("request_approval", push(run, { approvers: ["Gone@example.com"], waitSeconds: 45 }));
  expect(reply).toMatchObject({
    outcome: "pending",
    next: expect.stringMatching(/^Nobody can decide.*gone@example.com/),
  });
  expect((await api.request(reply.id)).approvers).toEqual(["gone@example.com"]);
});
