import { isObject } from "@/lib/values/json";
import { type Attributes, count, structured, text, textOf } from "../decode/attributes";
import { messagesOf, promptOf } from "./messages";
import type { SpanFields, Vocabulary } from "./vocabulary";

/** The SDK has no conversation id, so users pass one of these as metadata (version 6) or context (version 7). */
const CONVERSATION = ["ai.telemetry.metadata", "ai.settings.context"].flatMap((prefix) =>
  ["conversation", "session", "thread", "chat"].flatMap((word) => [`${prefix}.${word}Id`, `${prefix}.${word}_id`]),
);

function askedOf(attributes: Attributes): string | undefined {
  const given = structured(attributes.get("ai.prompt"));
  if (!isObject(given)) return promptOf(messagesOf(attributes.get("ai.prompt.messages")));
  return textOf(given.prompt) ?? promptOf(messagesOf(given.messages ?? given.prompt));
}

function kindOf(operation: string): SpanFields["kind"] {
  if (operation === "ai.toolCall") return "tool";
  return operation.includes(".do") ? "model" : "node";
}

/** The Vercel AI SDK's `ai.*` spans: version 6, and version 7's legacy mode. */
export const vercelAi6: Vocabulary = ({ attributes, name }) => {
  const operation = text(attributes, "ai.operationId") ?? name;
  if (!operation.startsWith("ai.")) return null;
  return {
    kind: kindOf(operation),
    harness: "vercel-ai",
    conversation: text(attributes, ...CONVERSATION),
    node: text(attributes, "ai.telemetry.functionId"),
    model: text(attributes, "ai.response.model", "ai.model.id"),
    response: text(attributes, "ai.response.id"),
    prompt: askedOf(attributes),
    answer: text(attributes, "ai.response.text"),
    tool: text(attributes, "ai.toolCall.name"),
    call: text(attributes, "ai.toolCall.id"),
    input: structured(attributes.get("ai.toolCall.args")),
    output: structured(attributes.get("ai.toolCall.result")),
    inputTokens: count(attributes, "ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
    outputTokens: count(attributes, "ai.usage.outputTokens", "ai.usage.completionTokens"),
    cacheReadTokens: count(attributes, "ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cacheWriteTokens: count(attributes, "ai.usage.inputTokenDetails.cacheWriteTokens"),
  };
};

/** Version 7 follows the GenAI conventions, and adds only these. */
export const vercelAi7: Vocabulary = ({ attributes, scope }) =>
  scope === "gen_ai" ? { harness: "vercel-ai", conversation: text(attributes, ...CONVERSATION) } : null;
