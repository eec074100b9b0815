import { asObject } from "@/lib/values/json";
import { type Attributes, count, indexed, number, structured, text, textOf } from "../decode/attributes";
import type { Evaluation, SpanFields, Vocabulary } from "./vocabulary";

const KINDS = new Map<string, SpanFields["kind"]>([
  ["LLM", "model"],
  ["EMBEDDING", "model"],
  ["TOOL", "tool"],
  ["AGENT", "node"],
]);

function evaluationsOf(attributes: Attributes): Evaluation[] | undefined {
  const found = ["evaluation", "annotation"].flatMap((word) =>
    ["", "trace.", "session."]
      .flatMap((scope) => indexed(attributes, `${scope}${word}s`))
      .map((item) => ({
        name: text(item, `${word}.name`) ?? word,
        score: number(item, `${word}.score`),
        label: text(item, `${word}.label`),
        explanation: text(item, `${word}.explanation`),
        judge: text(item, `${word}.annotator_kind`),
      })),
  );
  return found.length > 0 ? found : undefined;
}

function lastMessage(attributes: Attributes, list: string, role?: string): string | undefined {
  const message = indexed(attributes, list).at(-1);
  if (!message || (role && message.get("message.role") !== role)) return undefined;
  return text(message, "message.content", "message.contents.0.message_content.text");
}

export const openInference: Vocabulary = ({ attributes, name, scope }) => {
  const given = text(attributes, "openinference.span.kind")?.toUpperCase();
  if (!given) return null;
  const parsed = structured(attributes.get("metadata"));
  const metadata = asObject(parsed);
  const graphNode = text(attributes, "graph.node.name", "graph.node.id");
  // LangGraph marks everything inside a node. The node's own span is the one that bears its name.
  const inNode = textOf(metadata.langgraph_node);
  const known = KINDS.get(given);
  const kind = known ?? (graphNode || inNode === name ? "node" : "wrapper");
  const [input, output] = [attributes.get("input.value"), attributes.get("output.value")];
  const plain = (value: unknown) => (kind !== "tool" && structured(value) === value ? textOf(value) : undefined);
  return {
    kind,
    harness: /^(?:@arizeai\/)?openinference[.-]instrumentation[.-](.+)/.exec(scope)?.[1],
    conversation: text(attributes, "session.id") ?? textOf(metadata.thread_id),
    node: graphNode ?? inNode ?? text(attributes, "agent.name") ?? (known === "node" ? name : undefined),
    model: text(attributes, "llm.model_name", "embedding.model_name"),
    prompt: kind === "model" ? lastMessage(attributes, "llm.input_messages", "user") : plain(input),
    answer: kind === "model" ? lastMessage(attributes, "llm.output_messages") : plain(output),
    ...(kind === "tool" && {
      tool: text(attributes, "tool.name"),
      call: text(attributes, "tool.id", "tool_call.id"),
      input: structured(input),
      output: structured(output),
    }),
    inputTokens: count(attributes, "llm.token_count.prompt"),
    outputTokens: count(attributes, "llm.token_count.completion"),
    cacheReadTokens: count(attributes, "llm.token_count.prompt_details.cache_read"),
    cacheWriteTokens: count(attributes, "llm.token_count.prompt_details.cache_write"),
    costUsd: count(attributes, "llm.cost.total") ?? costOfParts(attributes),
    evaluations: evaluationsOf(attributes),
  };
};

function costOfParts(attributes: Attributes): number | undefined {
  const [prompt, completion] = [count(attributes, "llm.cost.prompt"), count(attributes, "llm.cost.completion")];
  return prompt === undefined ? completion : prompt + (completion ?? 0);
}
