/** One reply of the scripted model. */
export type Reply = { text: string } | { tool: string; input: unknown; namespace?: string };

/** What every reply reports, so that totals can be checked. */
export const TOKENS = { fresh: 100, cached: 40, output: 20 };
const INPUT = TOKENS.fresh + TOKENS.cached;

const named = (events: ({ type: string } & Record<string, unknown>)[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const plain = (...events: unknown[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

function anthropic(reply: Reply, n: number, model: string) {
  const usage = { input_tokens: TOKENS.fresh, cache_read_input_tokens: TOKENS.cached, output_tokens: 1 };
  const blocks: [object, object][] = [
    [
      { type: "text", text: "" },
      { type: "text_delta", text: "text" in reply ? reply.text : `Step ${n}.` },
    ],
  ];
  if ("tool" in reply) {
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(reply.input) };
    blocks.push([{ type: "tool_use", id: `toolu_${n}`, name: reply.tool, input: {} }, delta]);
  }
  return named([
    {
      type: "message_start",
      message: { id: `msg_${n}`, type: "message", role: "assistant", model, content: [], usage },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: "tool" in reply ? "tool_use" : "end_turn" },
      usage: { output_tokens: TOKENS.output },
    },
    { type: "message_stop" },
  ]);
}

function responses(reply: Reply, n: number) {
  const item =
    "text" in reply
      ? { type: "message", role: "assistant", id: `msg_${n}`, content: [{ type: "output_text", text: reply.text }] }
      : typeof reply.input === "string"
        ? { type: "custom_tool_call", call_id: `call_${n}`, name: reply.tool, input: reply.input }
        : {
            type: "function_call",
            call_id: `call_${n}`,
            namespace: reply.namespace,
            name: reply.tool,
            arguments: JSON.stringify(reply.input),
          };
  const usage = {
    input_tokens: INPUT,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
    output_tokens_details: { reasoning_tokens: 5 },
    total_tokens: INPUT + TOKENS.output,
  };
  return named([
    { type: "response.created", response: { id: `resp_${n}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${n}`, usage } },
  ]);
}

function chat(reply: Reply, n: number) {
  const chunk = { id: `chat_${n}`, object: "chat.completion.chunk" };
  const call = "tool" in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
  const delta =
    "text" in reply
      ? { content: reply.text }
      : { tool_calls: [{ index: 0, id: `call_${n}`, type: "function", function: call }] };
  const usage = {
    prompt_tokens: INPUT,
    prompt_tokens_details: { cached_tokens: TOKENS.cached },
    completion_tokens: TOKENS.output,
    completion_tokens_details: { reasoning_tokens: 5 },
  };
  const last = { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage };
  return `${plain({ ...chunk, choices: [{ index: 0, delta }] }, last)}data: [DONE]\n\n`;
}

function gemini(reply: Reply) {
  const parts = ["text" in reply ? { text: reply.text } : { functionCall: { name: reply.tool, args: reply.input } }];
  return plain({
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: INPUT,
      cachedContentTokenCount: TOKENS.cached,
      candidatesTokenCount: TOKENS.output - 5,
      thoughtsTokenCount: 5,
      totalTokenCount: INPUT + TOKENS.output,
    },
  });
}

/** How the API at this path streams a reply. Undefined for a path that is not a model call. */
export function dialectOf(path: string): ((reply: Reply, n: number, model: string) => string) | undefined {
  if (path.endsWith("/v1/messages")) return anthropic;
  if (path.endsWith("/responses")) return responses;
  if (path.endsWith("/chat/completions")) return chat;
  return path.endsWith(":streamGenerateContent") ? gemini : undefined;
}
