import type { JsonObject } from "@/lib/protocol/json";

// The same small run as each harness would write it, for tests: asked to "Fix the login test", the agent runs
// `npm test`, which exits 1, and answers. Its two model calls take 300 tokens in and give 30 out.

export const TASK = "Fix the login test";
export const time = (second: number) => new Date(Date.UTC(2025, 2, 1, 9, 0, second)).toISOString();
const command = { command: "npm test" };

export function claudeRow(sessionId: string, second: number, type: string, message: object, more: object = {}) {
  const place = { cwd: "/home/dev/shop", gitBranch: "main", timestamp: time(second) };
  return { sessionId, uuid: `u${second}`, type, message, ...place, ...more };
}

export function claudeReply(id: string, content: object[], fresh: number, output: number) {
  const usage = {
    input_tokens: fresh,
    cache_read_input_tokens: 40,
    cache_creation_input_tokens: 10,
    output_tokens: output,
  };
  return { id, model: "model-1", content, usage };
}

const claudeCode = (id: string) => [
  { type: "summary", summary: "Another session's summary", leafUuid: "elsewhere" },
  claudeRow(id, 0, "user", { content: TASK }),
  claudeRow(id, 1, "assistant", claudeReply("m1", [{ type: "text", text: "Running it." }], 50, 1)),
  claudeRow(
    id,
    2,
    "assistant",
    claudeReply("m1", [{ type: "tool_use", id: "t1", name: "Bash", input: command }], 50, 10),
  ),
  claudeRow(id, 3, "user", {
    content: [{ type: "tool_result", tool_use_id: "t1", is_error: true, content: "Exit code 1\n1 failed" }],
  }),
  claudeRow(id, 4, "assistant", claudeReply("m2", [{ type: "text", text: "It fails." }], 150, 20)),
];

function codex(id: string) {
  const tokens = (input_tokens: number, output_tokens: number) => ({
    input_tokens,
    output_tokens,
    cached_input_tokens: 40,
  });
  const count = (total_token_usage: object, last_token_usage: object) =>
    ["event_msg", { type: "token_count", info: { total_token_usage, last_token_usage } }] as const;
  const message = (role: string, text: string) =>
    ["response_item", { type: "message", role, content: [{ text }] }] as const;
  const output = "Chunk ID: a1\nWall time: 0.5 seconds\nProcess exited with code 1\nOutput:\n1 failed";
  return [
    ["session_meta", { id, cwd: "/home/dev/shop", git: { branch: "main" } }],
    message("user", "<environment_context>shop</environment_context>"),
    message("user", TASK),
    ["event_msg", { type: "user_message", message: TASK }],
    ["response_item", { type: "function_call", call_id: "t1", name: "exec_command", arguments: '{"cmd":"npm test"}' }],
    ["token_usage_record", { response_id: "r1", usage: tokens(100, 10) }],
    count(tokens(100, 10), tokens(100, 10)),
    ["response_item", { type: "function_call_output", call_id: "t1", output }],
    count(tokens(100, 10), tokens(100, 10)),
    message("assistant", "It fails."),
    ["token_usage_record", { response_id: "r2", usage: tokens(200, 20) }],
    count(tokens(300, 30), tokens(200, 20)),
  ].map(([type, payload], second) => ({ timestamp: time(second), type, payload }));
}

function gemini(sessionId: string) {
  const reply = { id: "m1", timestamp: time(1), type: "gemini", content: "", tokens: { input: 100, output: 10 } };
  const result = [{ functionResponse: { response: { output: "Output: 1 failed\nExit Code: 1" } } }];
  return [
    { sessionId, projectHash: "0", startTime: time(0) },
    { id: "m0", timestamp: time(0), type: "user", content: [{ text: TASK }] },
    reply,
    { ...reply, toolCalls: [{ id: "t1", name: "run_shell_command", args: command, status: "success", result }] },
    { $set: { lastUpdated: time(2) } },
    {
      id: "m2",
      timestamp: time(3),
      type: "gemini",
      content: "It fails.",
      tokens: { input: 200, output: 15, thoughts: 5 },
    },
  ];
}

const used = (prompt_tokens: number) => ({ prompt_tokens, completion_tokens: prompt_tokens / 10 });

const atif = (session_id: string) => [
  {
    schema_version: "ATIF-v1.6",
    session_id,
    agent: { name: "terminus-2" },
    steps: [
      { source: "user", message: `Rules.\nTask Description:\n${TASK}\n\nCurrent terminal state:\n$` },
      {
        source: "agent",
        tool_calls: [{ tool_call_id: "t1", function_name: "bash", arguments: command }],
        observation: { results: [{ content: "1 failed" }] },
        metrics: used(100),
      },
      { source: "agent", message: "It fails.", metrics: used(200) },
    ],
    final_metrics: { total_prompt_tokens: 300, total_completion_tokens: 30 },
  },
];

const sweAgent = (id: string) => [
  {
    trajectory: [{ action: "npm test\n", observation: "1 failed", thought: "It fails.", response: id }],
    history: [
      { role: "user", is_demo: true, content: "A demonstration" },
      { role: "user", content: `Solve this.\nISSUE:\n${TASK}\n\nINSTRUCTIONS:\nBe brief.` },
    ],
    info: { exit_status: "exit_cost", model_stats: { tokens_sent: 300, tokens_received: 30 } },
  },
];

const miniSweAgent = (id: string) => [
  {
    trajectory_format: "mini-swe-agent-1",
    info: { exit_status: "Submitted", model_stats: { instance_cost: 0.5 } },
    messages: [
      { role: "user", content: `<pr_description>\n${TASK}\n</pr_description>` },
      {
        role: "assistant",
        content: "```bash\nnpm test\n```",
        extra: { response: { id, created: 1740819600, usage: used(100) } },
      },
      { role: "user", content: "<returncode>1</returncode>\n<output>\n1 failed</output>" },
      { role: "assistant", content: "It fails.", extra: { response: { created: 1740819605, usage: used(200) } } },
    ],
  },
];

function openHands(id: string) {
  const tool_call_metadata = { function_name: "execute_bash", model_response: { id: "r1", usage: used(100) } };
  return [
    { id, source: "user", action: "message", args: { content: TASK } },
    { id: 1, source: "agent", action: "run", args: command, tool_call_metadata },
    {
      id: 2,
      source: "agent",
      observation: "run",
      cause: 1,
      content: "1 failed",
      extras: { exit_code: 1 },
      tool_call_metadata,
    },
    {
      id: 3,
      source: "agent",
      action: "message",
      message: "It fails.",
      llm_metrics: { accumulated_token_usage: used(300) },
    },
  ].map((event, second) => ({ ...event, timestamp: time(second) }));
}

function openHandsSdk(id: string) {
  const stats = (tokens: number) => ({ usage_to_metrics: { agent: { accumulated_token_usage: used(tokens) } } });
  const call = { tool_name: "terminal", tool_call_id: "t1" };
  return [
    { kind: "MessageEvent", source: "user", llm_message: { content: [{ text: TASK }] } },
    { kind: "ConversationStateUpdateEvent", key: "stats", value: stats(100) },
    { kind: "ActionEvent", ...call, action: { ...command, kind: "TerminalAction" } },
    { kind: "ObservationEvent", ...call, observation: { content: [{ text: "1 failed" }], exit_code: 1 } },
    { kind: "ConversationStateUpdateEvent", key: "stats", value: stats(300) },
    { kind: "MessageEvent", llm_message: { content: [{ text: "It fails." }] } },
  ].map((event, second) => ({ source: "agent", ...event, id: `${id}-${second}`, timestamp: time(second) }));
}

/** A span to a line, children first, as a collector writes them. The parent repeats its children's tokens. */
function otlp(id: string) {
  const tokens = (input: number) => ({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": input / 10 });
  const prompt = JSON.stringify([{ role: "user", parts: [{ type: "text", content: TASK }] }]);
  const operation = "gen_ai.operation.name";
  return [
    { [operation]: "chat", ...tokens(100) },
    { [operation]: "execute_tool", "gen_ai.tool.name": "bash", "gen_ai.tool.call.arguments": JSON.stringify(command) },
    { [operation]: "chat", ...tokens(200) },
    { [operation]: "invoke_agent", "gen_ai.conversation.id": id, "gen_ai.input.messages": prompt, ...tokens(300) },
  ].map((attributes, index) => {
    const isRoot = index === 3;
    const span = {
      traceId: "a".repeat(32),
      spanId: `${index + 1}`.repeat(16),
      parentSpanId: isRoot ? undefined : "4".repeat(16),
      name: attributes[operation],
      startTimeUnixNano: `${Date.parse(time(isRoot ? 0 : index + 1))}000000`,
      endTimeUnixNano: `${Date.parse(time(index + 2))}000000`,
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key,
        value: typeof value === "number" ? { intValue: value } : { stringValue: value },
      })),
    };
    return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
  });
}

const loopwatch = (run: string) =>
  [
    { type: "run.started", title: TASK },
    { type: "tool.finished", source: "otlp", tool: "bash", input: command },
    { type: "tool.finished", tool: "bash", input: command, exitCode: 1 },
    { type: "x_loopwatch.request" },
    { type: "usage", source: "otlp", inputTokens: 300, outputTokens: 30 },
    { type: "usage", source: "import", inputTokens: 300, outputTokens: 30 },
  ].map((event, second) => ({ run, id: `e${second}`, at: time(second), receivedAt: time(second), ...event }));

/** Each takes an id, which makes its run another one. */
export const EXAMPLES = {
  claudeCode,
  codex,
  gemini,
  atif,
  sweAgent,
  miniSweAgent,
  openHands,
  openHandsSdk,
  otlp,
  loopwatch,
} satisfies Record<string, (id: string) => JsonObject[]>;
