import { indexed, structured, text } from "../decode/attributes";
import type { SpanFields, Vocabulary } from "./vocabulary";

const PROPERTY = "traceloop.association.properties";
const CONVERSATION = ["session_id", "conversation_id", "thread_id", "chat_id"].map((key) => `${PROPERTY}.${key}`);
const KINDS = new Map<string | undefined, SpanFields["kind"]>([
  ["tool", "tool"],
  ["agent", "node"],
  ["workflow", "wrapper"],
  ["task", "wrapper"],
]);

export const openLlmetry: Vocabulary = ({ attributes }) => {
  const given = text(attributes, "traceloop.span.kind");
  const conversation = text(attributes, ...CONVERSATION);
  const isModelCall = attributes.has("llm.request.type") || attributes.has("gen_ai.prompt.0.role");
  const inNode = text(attributes, `${PROPERTY}.langgraph_node`);
  if (!given && !conversation && !isModelCall && !inNode) return null;
  const entity = text(attributes, "traceloop.entity.name");
  const isGraphNode = given === "task" && inNode !== undefined && inNode === entity;
  const kind = isModelCall ? "model" : isGraphNode ? "node" : KINDS.get(given);
  const asked = indexed(attributes, "gen_ai.prompt").at(-1);
  return {
    kind,
    conversation,
    node: inNode ?? (kind === "node" ? entity : undefined),
    workflow: text(attributes, "traceloop.workflow.name"),
    prompt: asked?.get("role") === "user" ? text(asked, "content") : undefined,
    answer: text(attributes, "gen_ai.completion.0.content"),
    ...(kind === "tool" && {
      tool: entity,
      input: structured(attributes.get("traceloop.entity.input")),
      output: structured(attributes.get("traceloop.entity.output")),
    }),
  };
};
