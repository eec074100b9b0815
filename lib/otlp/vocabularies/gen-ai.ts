import { count, number, structured, text } from "../decode/attributes";
import type { Span, SpanEvent } from "../decode/span";
import { answerOf, messagesOf, promptOf } from "./messages";
import type { Evaluation, SpanFields, Tokens, Vocabulary } from "./vocabulary";

const KINDS = new Map<string | undefined, SpanFields["kind"]>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["embeddings", "model"],
  ["execute_tool", "tool"],
  ["invoke_agent", "node"],
  ["create_agent", "wrapper"],
  ["invoke_workflow", "wrapper"],
  ["agent_step", "wrapper"],
  ["retrieval", "wrapper"],
]);

function tokensOf({ attributes }: Span): Tokens {
  const currency = text(attributes, "gen_ai.usage.cost.currency") ?? "USD";
  return {
    inputTokens: count(attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    outputTokens: count(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    cacheReadTokens: count(attributes, "gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"),
    cacheWriteTokens: count(
      attributes,
      "gen_ai.usage.cache_write.input_tokens",
      "gen_ai.usage.cache_creation.input_tokens",
      "gen_ai.usage.cache_creation_input_tokens",
    ),
    costUsd: currency === "USD" ? count(attributes, "gen_ai.usage.cost.amount", "gen_ai.usage.cost") : undefined,
  };
}

const evaluationOf = ({ attributes, at }: SpanEvent): Evaluation => ({
  name: text(attributes, "gen_ai.evaluation.name") ?? "evaluation",
  score: number(attributes, "gen_ai.evaluation.score.value"),
  label: text(attributes, "gen_ai.evaluation.score.label"),
  explanation: text(attributes, "gen_ai.evaluation.explanation"),
  error: text(attributes, "error.type"),
  at,
});

/** OpenTelemetry's own GenAI conventions, on which most of the others build. */
export const genAi: Vocabulary = (span) => {
  const { attributes } = span;
  const operation = text(attributes, "gen_ai.operation.name");
  const tool = text(attributes, "gen_ai.tool.name");
  const model = text(attributes, "gen_ai.response.model", "gen_ai.request.model");
  const kind = KINDS.get(operation) ?? (tool ? "tool" : model ? "model" : undefined);
  const subject = span.name.startsWith(`${operation} `) ? span.name.slice(`${operation} `.length) : undefined;
  const said = messagesOf(attributes.get("gen_ai.output.messages"));
  const asks = said.some(({ parts }) => parts.some((part) => part.type === "tool_approval_request"));
  const evaluations = span.events.filter(({ name }) => name === "gen_ai.evaluation.result").map(evaluationOf);
  return {
    kind,
    conversation: text(attributes, "gen_ai.conversation.id"),
    node: text(attributes, "gen_ai.agent.name") ?? (kind === "node" && subject !== model ? subject : undefined),
    workflow: text(attributes, "gen_ai.workflow.name"),
    model,
    response: text(attributes, "gen_ai.response.id"),
    prompt: promptOf(messagesOf(attributes.get("gen_ai.input.messages"))),
    answer: answerOf(said),
    issued: said.flatMap(({ parts }) =>
      parts.flatMap(({ type, id }) => (type === "tool_call" && typeof id === "string" ? id : [])),
    ),
    tool: tool ?? subject,
    call: text(attributes, "gen_ai.tool.call.id"),
    input: structured(attributes.get("gen_ai.tool.call.arguments")),
    output: structured(attributes.get("gen_ai.tool.call.result")),
    failed: attributes.has("error.type") || undefined,
    waiting: asks ? "A tool call is waiting for approval in the agent's own app." : undefined,
    evaluations: evaluations.length > 0 ? evaluations : undefined,
    ...tokensOf(span),
  };
};
