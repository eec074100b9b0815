import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { agent, chat, keyValues, nanos, newTraceId, spanId, tokens, tool, tracesOf } from "@/lib/otlp/examples";
import { callerWith, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const { api } = await serverForFile();

const JSON_TYPE = { "content-type": "application/json" };
const post = (body: unknown, path = "/v1/traces") => api.agent.post(path, body, JSON_TYPE);
const inConversation = (key: string) => ({ "gen_ai.conversation.id": key });
const saying = (content: string) => ({
  "gen_ai.input.messages": [{ role: "user", parts: [{ type: "text", content }] }],
});

async function send(...document: Parameters<typeof tracesOf>) {
  expect(await post(tracesOf(...document))).toMatchObject({ status: 200, text: "{}" });
}

const logsOf = (...records: object[]) => ({ resourceLogs: [{ scopeLogs: [{ logRecords: records }] }] });

describe("a conversation", () => {
  test("of two traces is one run that has not finished, titled by its first turn", async () => {
    const key = uniqueKey();
    const turn = (prompt: string, from: number) => [
      { ...chat(2, 1, tokens(100, 10)), from: from + 1 },
      { ...tool(3, 1), from: from + 2 },
      { ...agent({ ...inConversation(key), ...tokens(100, 10), ...saying(prompt) }), from, to: from + 5 },
    ];
    await send(newTraceId(), turn("Fix the login", 0));
    await send(newTraceId(), turn("Yes, go on", 60));
    const run = await api.run(key);
    expect(run).toMatchObject({ title: "Fix the login", state: "working", outcome: null, toolCalls: 2, findings: [] });
    expect(run.usage).toMatchObject({ inputTokens: 200, outputTokens: 20, costUsd: null });
    expect(run.blindSpots.join()).toContain("a hung tool");
  });

  test("is unchanged by exporting it again, in whatever batches", async () => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    const spans = [chat(2, 1, tokens(100)), tool(3, 1), agent({ ...inConversation(key), ...tokens(100) })];
    await send(trace, spans);
    const before = await api.events(key);
    for (const span of spans.toReversed()) await send(trace, [span]);
    expect(await api.events(key)).toEqual(before);
  });

  test("counts tokens once when the parent that repeats them comes first", async () => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    await send(trace, [agent({ ...inConversation(key), ...tokens(300) })]);
    expect((await api.run(key)).usage.inputTokens).toBe(300);
    await send(trace, [chat(3, 2, tokens(100)), chat(4, 2, tokens(200))]);
    await send(trace, [{ id: 2, parent: 1, to: 5 }]);
    expect((await api.run(key)).usage.inputTokens).toBe(300);
  });

  test("counts each tool call when the model numbers its calls anew in every reply", async () => {
    const key = uniqueKey();
    const call = { ...inConversation(key), "gen_ai.tool.call.id": "call_0" };
    // Span 4 is a second instrumentation's account of span 3.
    const spans = [tool(2, 1, call), tool(4, 3, call), tool(3, 1, call)];
    await send(newTraceId(), spans);
    const trace = newTraceId();
    for (const span of [...spans, ...spans]) await send(trace, [span]);
    expect((await api.run(key)).toolCalls).toBe(4);
  });

  test.each([
    ["above", [2, 3, 1]],
    ["above, and first", [1, 3, 2]],
  ])("keeps a cost that only the span %s knows", async (_name, order) => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    const priced = { ...tokens(100), "gen_ai.usage.cost.amount": 0.25 };
    const spans = [agent({ ...inConversation(key), ...priced }), chat(2, 1, priced), chat(3, 2, tokens(100))];
    for (const id of order) await send(trace, [spans[id - 1]]);
    expect((await api.run(key)).usage).toMatchObject({ inputTokens: 100, costUsd: 0.25 });
  });

  test("gets its own spans when its trace holds another, and children come first", async () => {
    const [outer, inner, trace] = [uniqueKey(), uniqueKey(), newTraceId()];
    const subagent = { ...agent({ ...inConversation(inner), ...tokens(10) }), id: 5, parent: 4, from: 4, to: 9 };
    const root = agent({ ...inConversation(outer), ...tokens(111), ...saying("Plan the trip") });
    for (const span of [
      chat(2, 1, tokens(1)),
      chat(6, 5, tokens(10)),
      subagent,
      tool(4, 1),
      chat(7, 1, tokens(100)),
      root,
    ])
      await send(trace, [span]);
    expect(await api.run(outer)).toMatchObject({ title: "Plan the trip", toolCalls: 1, usage: { inputTokens: 101 } });
    expect(await api.run(inner)).toMatchObject({ toolCalls: 0, usage: { inputTokens: 10 } });
  });

  test("keeps the title that its harness gave", async () => {
    const key = uniqueKey();
    await api.send(key, { type: "run.started", title: "Nightly", harness: "mine", at: "2025-12-31T00:00:00Z" });
    await send(newTraceId(), [agent(saying("Hello"))], { resource: { "loopwatch.run": key, "service.name": "app" } });
    expect(await api.run(key)).toMatchObject({ title: "Nightly", harness: "mine", goal: "Hello" });
  });

  test("that repeats a failing tool is stuck, and its secrets are masked", async () => {
    const key = uniqueKey();
    const call = { ...inConversation(key), "gen_ai.tool.call.arguments": `{"key":"ghp_${"a1".repeat(18)}"}` };
    const spans = [2, 3, 4, 5, 6, 7, 8, 9].map((id) => ({ ...tool(id, 1, call), error: "No such index" }));
    await send(newTraceId(), spans);
    expect((await api.run(key)).state).toBe("stuck");
    expect((await api.events(key)).at(-1)).toMatchObject({ input: { key: "[masked]" }, output: "No such index" });
  });
});

describe("a run keyed by its trace", () => {
  test("joins the conversation that is named last, and its old id leads there", async () => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    await send(newTraceId(), [{ ...chat(2, undefined, { ...inConversation(key), ...tokens(1) }), from: 2.2 }]);
    await send(trace, [chat(2, 1, tokens(100)), tool(3, 1)]);
    const old = await api.run(trace);
    const request = await api.ask(trace);
    await send(trace, [agent({ ...inConversation(key), ...tokens(120) })]);
    await send(trace, [chat(4, 1, tokens(20))]);

    const run = await api.run(key);
    expect(run).toMatchObject({ toolCalls: 1, usage: { inputTokens: 121 }, state: "waiting" });
    expect(await api.run(trace)).toBeUndefined();
    expect((await api.agent.get(`runs/${old.id}`)).body).toMatchObject({ id: run.id, key });
    expect((await api.owner.get(`runs/${old.id}/events`)).body.items).toHaveLength(run.eventCount);
    expect((await api.owner.get(`runs/${old.id}/verdicts`)).status).toBe(200);
    expect(await api.pending(key)).toMatchObject([{ id: request.id }]);
  });

  test("moves on again when `loopwatch.run` comes after the conversation", async () => {
    const [conversation, key, trace] = [uniqueKey(), uniqueKey(), newTraceId()];
    await send(trace, [chat(2, 1, tokens(1))]);
    const old = await api.run(trace);
    await send(trace, [chat(3, 1, { ...inConversation(conversation), ...tokens(10) })]);
    await send(trace, [agent({ "loopwatch.run": key })]);
    await send(trace, [chat(4, 1, { ...inConversation(conversation), ...tokens(100) })]);
    expect((await api.agent.get(`runs/${old.id}`)).body).toMatchObject({ key, usage: { inputTokens: 111 } });
    expect(await api.run(conversation)).toBeUndefined();
  });

  test("leaves a conversation's other traces where they are", async () => {
    const [conversation, key, trace] = [uniqueKey(), uniqueKey(), newTraceId()];
    await send(newTraceId(), [chat(2, 1, { ...inConversation(conversation), ...tokens(1) })]);
    await send(trace, [chat(2, 1, { ...inConversation(conversation), ...tokens(10) })]);
    await send(trace, [agent({ "loopwatch.run": key })]);
    expect((await api.run(conversation)).usage.inputTokens).toBe(1);
    expect((await api.run(key)).usage.inputTokens).toBe(10);
  });

  test("counts a call once that both runs were told of", async () => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    const call = { "gen_ai.tool.call.id": "call_Xk29fPq7LmZ04bTn8WcY" };
    await send(newTraceId(), [tool(2, 1, { ...call, ...inConversation(key) })]);
    await send(trace, [tool(3, 1, call)]);
    await send(trace, [agent(inConversation(key))]);
    expect((await api.run(key)).toolCalls).toBe(1);
  });

  test("brings along a log that is longer than one refold", async () => {
    const [key, trace] = [uniqueKey(), newTraceId()];
    await send(
      trace,
      Array.from({ length: 600 }, (_, index) => chat(index + 2, 1, tokens(1))),
    );
    await send(trace, [agent({ ...inConversation(key), ...tokens(600) })]);
    expect((await api.run(key)).usage.inputTokens).toBe(600);
  });

  test("loses nothing when the spans of many traces race", async () => {
    const key = uniqueKey();
    const spans = [
      chat(2, 1, tokens(1)),
      tool(3, 1),
      chat(4, 1, tokens(2)),
      agent({ ...inConversation(key), ...tokens(3) }),
    ];
    const traces = Array.from({ length: 6 }, newTraceId);
    await Promise.all(spans.flatMap((span) => traces.map((trace) => send(trace, [span]))));
    expect(await api.run(key)).toMatchObject({ toolCalls: 6, usage: { inputTokens: 18 } });
    for (const trace of traces) expect(await api.run(trace)).toBeUndefined();
  });
});

describe("a log record", () => {
  test.each(["before", "after"])("that tells a span's call again, %s it, adds no tokens", async (order) => {
    const [key, traceId] = [uniqueKey(), newTraceId()];
    const told = { "gen_ai.operation.name": "chat", ...tokens(100, 5) };
    const log = logsOf({ traceId, spanId: spanId(2), timeUnixNano: nanos(2.4), attributes: keyValues(told) });
    if (order === "before") await post(log, "/v1/logs");
    await send(traceId, [chat(2, 1, { ...inConversation(key), ...told })]);
    expect((await post(log, "/v1/logs")).text).toBe("{}");
    expect((await api.run(key)).usage).toMatchObject({ inputTokens: 100, outputTokens: 5 });
  });

  test("with an evaluation is a verdict, and is refused when it names no run", async () => {
    const key = uniqueKey();
    const judged = (more: object) => ({
      eventName: "gen_ai.evaluation.result",
      timeUnixNano: nanos(1),
      attributes: keyValues({
        "gen_ai.evaluation.name": "relevance",
        "gen_ai.evaluation.score.label": "fail",
        ...more,
      }),
    });
    const chatter = { body: { stringValue: "Listening on 8080" } };
    const { body } = await post(logsOf(judged(inConversation(key)), judged({}), chatter), "/v1/logs");
    expect(body.partialSuccess).toEqual({
      rejectedLogRecords: "1",
      errorMessage: expect.stringContaining("which run"),
    });
    expect(await api.verdicts(key)).toMatchObject([{ ok: false, checks: [{ name: "relevance", ok: false }] }]);
  });
});

describe("the reply", () => {
  test("counts bad spans, and the good one is stored with its NUL replaced", async () => {
    const trace = newTraceId();
    const deep = Array.from({ length: 70 }).reduce((inner) => ({ inner }), 1);
    const spans = [
      tool(2, 1, { "gen_ai.tool.call.result": "a\0b" }),
      tool(0, 1),
      tool(3, 1, { "gen_ai.tool.call.result": deep }),
    ];
    const { status, body } = await post(gzipSync(JSON.stringify(tracesOf(trace, spans))));
    expect(status).toBe(200);
    expect(body.partialSuccess).toEqual({ rejectedSpans: "2", errorMessage: expect.stringMatching(/spanId.*nested/) });
    expect((await api.events(trace)).at(-1).output).toBe("a\uFFFDb");
  });

  test.each(["traces", "logs", "metrics"])("to an empty export of %s is a success in its encoding", async (signal) => {
    expect(await post({}, `/v1/${signal}`)).toMatchObject({ status: 200, text: "{}" });
    const binary = await api.agent.post(`/v1/${signal}`, "", { "content-type": "application/x-protobuf" });
    expect([binary.status, binary.text, binary.headers.get("content-type")]).toEqual([
      200,
      "",
      "application/x-protobuf",
    ]);
  });

  test.each([
    ["broken JSON", "application/json", '{"resourceSpans":[', 400, "not OTLP traces in json"],
    ["logs sent as traces", "application/json", '{"resourceLogs":[]}', 400, "Check the path"],
    ["JSON sent as protobuf", "application/x-protobuf", '{"resourceSpans":[]}', 400, "not OTLP traces in protobuf"],
    ["another media type", "text/plain", "{}", 415, "Content-Type"],
  ])("to %s names the cause", async (_name, type, body, status, cause) => {
    const reply = await api.agent.post("/v1/traces", body, { "content-type": type });
    expect([reply.status, reply.text]).toEqual([status, expect.stringContaining(cause)]);
  });

  test("without an agent token is a status, not a redirect", async () => {
    const nobody = await callerWith(api.url, {}).post("/v1/traces", {}, JSON_TYPE);
    expect(nobody).toMatchObject({ status: 401, body: { code: 16, message: expect.stringContaining("Bearer") } });
    expect((await api.owner.post("/v1/traces", {}, JSON_TYPE)).status).toBe(403);
  });
});
