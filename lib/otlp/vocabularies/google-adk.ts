import { asObject, isObject } from "@/lib/values/json";
import { count, structured, text, textOf } from "../decode/attributes";
import type { Span } from "../decode/span";
import { answerOf, messagesOf, promptOf } from "./messages";
import type { SpanFields, Vocabulary } from "./vocabulary";

const SCOPE = "gcp.vertex.agent";
const TOOL_SPAN = "execute_tool ";

function objectAt({ attributes }: Span, key: string) {
  const value = structured(attributes.get(`${SCOPE}.${key}`));
  return asObject(value);
}

function toolOf(span: Span): SpanFields {
  const { attributes, name } = span;
  const tool = text(attributes, "gen_ai.tool.name") ?? name.slice(TOOL_SPAN.length);
  // It repeats the results of parallel calls that have spans of their own.
  if (tool.startsWith("(merged")) return { kind: "wrapper" };
  const { error } = objectAt(span, "tool_response");
  if (/requires? confirmation|requiring confirmation/i.test(textOf(error) ?? "")) {
    return { kind: "wrapper", waiting: `The tool ${tool} is waiting for confirmation in the agent's own app.` };
  }
  // ADK sets a tool span's attributes only after the tool has returned, and no status when it throws.
  const threw = !attributes.has("gen_ai.tool.name");
  return {
    kind: "tool",
    tool,
    input: structured(attributes.get(`${SCOPE}.tool_call_args`)),
    output: structured(attributes.get(`${SCOPE}.tool_response`)),
    failed: threw || Boolean(error) || undefined,
  };
}

function modelOf(span: Span): SpanFields {
  const { content, usageMetadata, usage_metadata } = objectAt(span, "llm_response");
  const usage = new Map(Object.entries([usageMetadata, usage_metadata].find(isObject) ?? {}));
  const thoughts = count(usage, "thoughtsTokenCount", "thoughts_token_count");
  return {
    kind: "model",
    // The span's own count may leave thinking out, which is billed as output.
    outputTokens: thoughts
      ? thoughts + (count(usage, "candidatesTokenCount", "candidates_token_count") ?? 0)
      : undefined,
    prompt: promptOf(messagesOf(objectAt(span, "llm_request").contents)),
    answer: answerOf(messagesOf([content])),
    cacheReadTokens: count(usage, "cachedContentTokenCount", "cached_content_token_count"),
  };
}

function workflowNodeOf({ attributes, name }: Span): SpanFields | null {
  const status = text(attributes, "adk.node.status");
  if (!status) return null;
  const node = text(attributes, "adk.node.name") ?? name.slice(name.indexOf(" ") + 1);
  const waiting = status === "waiting" ? `The node ${node} is waiting for input in the agent's own app.` : undefined;
  return { kind: "node", node, failed: status === "failed" || undefined, waiting };
}

export const googleAdk: Vocabulary = (span) => {
  const { attributes, name, scope } = span;
  if (scope !== SCOPE && !attributes.has(`${SCOPE}.llm_request`) && !attributes.has(`${SCOPE}.tool_response`)) {
    return null;
  }
  const own = name.startsWith(TOOL_SPAN) ? toolOf(span) : name === "call_llm" ? modelOf(span) : workflowNodeOf(span);
  return { harness: "google-adk", conversation: text(attributes, `${SCOPE}.session_id`), ...own };
};
