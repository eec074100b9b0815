import { z } from "zod";

// A second opinion on each file's tool calls and tokens. It shares no code with the importers, and where a format
// has totals of its own it reads those, which the importers mostly do not.

export type Counts = { toolCalls: number; inputTokens: number; outputTokens: number };

const fields = z.record(z.string(), z.unknown());

/** Every value at a dotted path. Arrays on the way are searched, and `*` is any key. */
function all(value: unknown, path: string): unknown[] {
  return path.split(".").reduce<unknown[]>(
    (values, key) =>
      values.flatMap((one) => {
        const object = fields.safeParse(one).data ?? {};
        return key === "*" ? Object.values(object) : (object[key] ?? []);
      }),
    [value].flat(),
  );
}
const one = (value: unknown, path: string) => all(value, path)[0];
const total = (value: unknown, ...paths: string[]) =>
  paths.flatMap((path) => all(value, path)).reduce<number>((sum, number) => sum + Number(number), 0);
const lastBy = (values: unknown[], path: string) => [...new Map(values.map((row) => [one(row, path), row])).values()];
const largest = (rows: unknown[], path: string) => Math.max(0, ...rows.map((row) => total(row, path)));
const counts = (toolCalls: number, inputTokens: number, outputTokens: number) => ({
  toolCalls,
  inputTokens,
  outputTokens,
});

function claudeCode(rows: unknown[]): Counts {
  const calls = all(rows, "message.content").filter((block) => one(block, "type") === "tool_use");
  const usage = all(lastBy(all(rows, "message"), "id"), "usage");
  const input = total(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
  return counts(lastBy(calls, "id").length, input, total(usage, "output_tokens"));
}

function codex(rows: unknown[]): Counts {
  const items = rows.filter((row) => one(row, "type") === "response_item");
  const calls = all(items, "payload.type").filter((type) => `${type}`.endsWith("_call"));
  const totals = all(rows, "payload.info.total_token_usage");
  return counts(calls.length, largest(totals, "input_tokens"), largest(totals, "output_tokens"));
}

function gemini(rows: unknown[]): Counts {
  const messages = lastBy([...rows, ...all(rows, "messages")], "id");
  const input = total(messages, "tokens.input", "tokens.tool");
  return counts(all(messages, "toolCalls").length, input, total(messages, "tokens.total") - input);
}

function atif(rows: unknown[]): Counts {
  const steps = all(rows, "steps").filter((step) => !one(step, "is_copied_context"));
  return counts(
    all(steps, "tool_calls").length,
    total(steps, "metrics.prompt_tokens"),
    total(steps, "metrics.completion_tokens"),
  );
}

function sweAgent(rows: unknown[]): Counts {
  const calls = all(rows, "trajectory.action").filter(Boolean);
  return counts(
    calls.length,
    total(rows, "info.model_stats.tokens_sent"),
    total(rows, "info.model_stats.tokens_received"),
  );
}

function miniSweAgent(rows: unknown[]): Counts {
  const results = all(rows, "messages.content").filter((content) =>
    /^(<returncode>|The last command)/.test(`${content}`),
  );
  const submitted = one(rows, "info.exit_status") === "Submitted" ? 1 : 0;
  const usage = all(rows, "messages.extra.response.usage");
  return counts(results.length + submitted, total(usage, "prompt_tokens"), total(usage, "completion_tokens"));
}

function openHands(rows: unknown[]): Counts {
  const calls = new Set([...all(rows, "tool_call_id"), ...all(rows, "tool_call_metadata.tool_call_id")]);
  const usage = all(lastBy(all(rows, "tool_call_metadata.model_response"), "id"), "usage");
  const tokens = (name: string) =>
    total(usage, name) + largest(rows, `value.usage_to_metrics.*.accumulated_token_usage.${name}`);
  return counts(calls.size, tokens("prompt_tokens"), tokens("completion_tokens"));
}

function otlp(rows: unknown[]): Counts {
  const groups = [...all(rows, "resourceSpans"), ...all(rows, "batches")];
  const spans = [...all(groups, "scopeSpans.spans"), ...all(groups, "instrumentationLibrarySpans.spans")];
  const attribute = (span: unknown, ...keys: string[]) =>
    one(
      all(span, "attributes").find((pair) => keys.includes(`${one(pair, "key")}`)),
      "value.*",
    );
  const calls = spans.filter((span) =>
    /^(TOOL|execute_tool)$/.test(`${attribute(span, "openinference.span.kind", "gen_ai.operation.name")}`),
  );
  const tokens = (...keys: string[]) => {
    const reporting = spans.filter((span) => attribute(span, ...keys) !== undefined);
    const parents = new Set(all(reporting, "parentSpanId"));
    const innermost = reporting.filter((span) => !parents.has(one(span, "spanId")));
    return innermost.reduce<number>((sum, span) => sum + Number(attribute(span, ...keys)), 0);
  };
  return counts(
    calls.length,
    tokens("gen_ai.usage.input_tokens", "llm.token_count.prompt"),
    tokens("gen_ai.usage.output_tokens", "llm.token_count.completion"),
  );
}

/** By the name of the folder that holds a format's files. */
export const COUNTERS: Record<string, (rows: unknown[]) => Counts> = {
  "claude-code": claudeCode,
  codex,
  "gemini-cli": gemini,
  atif,
  "swe-agent": sweAgent,
  "mini-swe-agent": miniSweAgent,
  openhands: openHands,
  otlp,
};
