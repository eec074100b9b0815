import { expect, test } from "vitest";
import { agent, chat, type ExampleSpan, tokens, tool, tracesOf } from "./examples";
import { translateTraces } from "./translate";

const TRACE = "0af7651916cd43dd8448eb211c80319c";
const ADK = "gcp.vertex.agent";

function translated(spans: ExampleSpan[], scope?: string) {
  const { events } = translateTraces(tracesOf(TRACE, spans, { scope }));
  return (type: string) => events.filter((event) => event.type === type);
}

test("OpenInference gives the session, cost, tool and LangGraph's node", () => {
  const inNode = { metadata: '{"langgraph_node":"plan"}' };
  const span = (id: number, kind: string, more: object) => ({
    id,
    parent: 1,
    attributes: { "openinference.span.kind": kind, ...inNode, ...more },
  });
  const of = translated([
    span(2, "LLM", {
      "llm.token_count.prompt": 50,
      "llm.token_count.prompt_details.cache_read": 40,
      "llm.cost.total": 0.5,
    }),
    span(3, "TOOL", { "tool.name": "grep", "input.value": '{"q":"a"}', "output.value": "none" }),
    { ...span(1, "CHAIN", { "session.id": "s" }), name: "plan", to: 9 },
  ]);
  expect(of("usage")).toMatchObject([
    { run: "s", node: "plan", inputTokens: 50, cacheReadTokens: 40 },
    { costUsd: 0.5 },
  ]);
  expect(of("tool.finished")).toMatchObject([{ tool: "grep", input: { q: "a" }, output: "none", durationMs: 500 }]);
  expect(of("node.finished")).toMatchObject([{ node: "plan", ok: true }]);
});

test("AI SDK 7 waits for an approval, and its model's id is not a node", () => {
  const root = agent({
    "gen_ai.agent.name": undefined,
    "gen_ai.request.model": "small-1",
    "ai.settings.context.chatId": "c",
    "gen_ai.output.messages": '[{"role":"assistant","parts":[{"type":"tool_approval_request"}]}]',
  });
  const of = translated([{ ...root, name: "invoke_agent small-1" }], "gen_ai");
  expect(of("run.idle")).toMatchObject([{ run: "c", reason: "needs_person" }]);
  expect(of("node.started")).toEqual([]);
});

test("OpenLLMetry gives its tool, and an input count that left cached tokens out is made whole", () => {
  const entity = { "traceloop.span.kind": "tool", "traceloop.entity.name": "ls", "traceloop.entity.output": '["a"]' };
  const of = translated([
    { id: 2, parent: 1, attributes: { ...entity, "traceloop.association.properties.session_id": "s" } },
    chat(3, 1, { ...tokens(5), "gen_ai.usage.cache_read_input_tokens": 900 }),
  ]);
  expect(of("tool.finished")).toMatchObject([{ run: "s", tool: "ls", output: ["a"] }]);
  expect(of("usage")).toMatchObject([{ inputTokens: 905, cacheReadTokens: 900 }]);
});

test("ADK's bare tool span failed, its confirmation is a wait, and its merged span is no call", () => {
  const asking = { [`${ADK}.tool_response`]: '{"error":"This tool call requires confirmation, please approve."}' };
  const of = translated(
    [
      { id: 2, parent: 1, name: "execute_tool build" },
      { ...tool(3, 1, { "gen_ai.tool.name": "(merged tools)" }), name: "execute_tool (merged)" },
      { ...tool(4, 1, asking), name: "execute_tool search" },
    ],
    ADK,
  );
  expect(of("tool.finished")).toMatchObject([{ tool: "build", ok: false }]);
  expect(of("run.idle")).toMatchObject([{ reason: "needs_person", message: expect.stringContaining("search") }]);
});

test("ADK's thinking counts as output", () => {
  const response = JSON.stringify({ usageMetadata: { candidatesTokenCount: 10, thoughtsTokenCount: 90 } });
  const of = translated(
    [{ id: 1, name: "call_llm", attributes: { ...tokens(5, 10), [`${ADK}.llm_response`]: response } }],
    ADK,
  );
  expect(of("usage")).toMatchObject([{ inputTokens: 5, outputTokens: 100 }]);
});

test("a subagent's calls under a model call do not hide that call's own tokens", () => {
  const of = translated([chat(2, 1, tokens(100)), tool(3, 2), chat(4, 3, tokens(7)), agent(tokens(107))]);
  expect(of("usage")).toMatchObject([{ inputTokens: 100 }, { inputTokens: 7 }]);
});

test("Agent Framework's executors are nodes", () => {
  const executor = { id: 1, to: 9, name: "executor.process", attributes: { "executor.id": "review" }, error: "" };
  const of = translated([tool(2, 1, { "gen_ai.tool.call.arguments": "None" }), executor], "agent_framework");
  expect(of("tool.finished")).toMatchObject([{ node: "review", input: {} }]);
  expect(of("node.finished")).toMatchObject([{ node: "review", ok: false }]);
});

test.each([
  ["relevance", "Passed", [true]],
  ["relevance", "not relevant", [false]],
  ["hallucination", "yes", [false]],
  ["hallucination", "factual", [true]],
  ["tone", "cheerful", []],
])("an evaluation of %s labelled %s gives the verdicts %j", (name, label, verdicts) => {
  const item = "evaluations.0.evaluation";
  const attributes = { "openinference.span.kind": "EVALUATOR", [`${item}.name`]: name, [`${item}.label`]: label };
  const of = translated([{ id: 1, attributes: { ...attributes, [`${item}.score`]: 1 } }]);
  expect(of("verdict")).toMatchObject(verdicts.map((ok) => ({ ok })));
  expect(of("metric")).toHaveLength(1 - verdicts.length);
});

test("two conversations in one trace are two runs, and a web request alone is none", () => {
  const turn = (id: number, key: string) => ({ ...agent({ "gen_ai.conversation.id": key }), id, from: id });
  const of = translated([turn(2, "a"), turn(3, "b"), tool(4, 2), tool(5, 3)]);
  expect(of("tool.finished").map(({ run }) => run)).toEqual(["a", "b"]);
  expect(translated([{ id: 1, attributes: { "http.route": "/health" } }])("run.started")).toEqual([]);
});

test("Tempo's batches in an array, with base64 ids, give the same events", () => {
  const document = tracesOf(TRACE, [tool(2, undefined)]);
  const encoded = JSON.stringify(document).replace(TRACE, Buffer.from(TRACE, "hex").toString("base64"));
  const { events } = translateTraces([{ batches: JSON.parse(encoded).resourceSpans }]);
  expect(events).toEqual(translateTraces(document).events);
  expect(events).toMatchObject([{ type: "run.started", run: TRACE }, { source: "otlp" }]);
});

test("calls that one reply asked for share a batch, and a span may say what its call does", () => {
  const parts = ["a", "b"].map((id) => ({ type: "tool_call", id, name: "write" }));
  const reply = {
    "gen_ai.request.model": "m",
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts }]),
  };
  const call = (id: number, name: string, more = {}) => ({
    id,
    parent: 1,
    attributes: { "gen_ai.tool.name": "write", "gen_ai.tool.call.id": name, ...more },
  });
  const calls = translated([
    { id: 2, parent: 1, attributes: reply },
    call(3, "a", { "loopwatch.tool.kind": "edit", "loopwatch.tool.path": "a.ts" }),
    call(4, "b", { "loopwatch.tool.kind": "unheard of", "loopwatch.tool.status": "declined" }),
    call(5, "a"),
  ])("tool.finished");
  expect(calls).toMatchObject([
    { kind: "edit", path: "a.ts", batch: expect.any(String) },
    { kind: undefined, status: "declined", batch: calls[0].batch },
    { batch: undefined },
  ]);
});
