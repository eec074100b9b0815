import type { JsonObject } from "@/lib/values/json";
import { asObject, objectsIn } from "@/lib/values/json";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import type { Format } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { anyUsed, type Tokens } from "../shared/transcripts/tokens";
import { amount, contentText, text } from "../shared/values";

/** Such as UNKNOWN or NORMALIZED_SESSION_ID, which unrelated trajectories share. */
const PLACEHOLDER = /^(?:[A-Z_]*|unknown|none|null)$/;
/** Puts a continuation's events after those of the file before it, when neither has times. */
const SEQ_PER_FILE = 10_000_000;
const DEEPEST_SUBAGENT = 16;

function keyOf(trajectory: JsonObject, parent: string | undefined): string {
  const session = text(trajectory.session_id) ?? "";
  // A subagent may share its parent's session id.
  const own = (session === parent ? undefined : session) || (text(trajectory.trajectory_id) ?? "");
  if (!PLACEHOLDER.test(own)) return own.replace(/-cont-\d+$/, "");
  const agent = asObject(trajectory.agent);
  const prompt = objectsIn(trajectory.steps).find((step) => step.source === "user");
  return `atif-${digest(parent, text(agent.name), text(agent.model_name), text(prompt?.timestamp), contentText(prompt?.message))}`;
}

function tokensOf(metrics: JsonObject, prefix = ""): Tokens {
  return {
    inputTokens: amount(metrics[`${prefix}prompt_tokens`]),
    outputTokens: amount(metrics[`${prefix}completion_tokens`]),
    cacheReadTokens: amount(metrics[`${prefix}cached_tokens`]),
    cacheWriteTokens: amount(asObject(metrics.extra)[`${prefix}cache_creation_input_tokens`]),
    costUsd: amount(metrics[`${prefix}cost_usd`]),
  };
}

function readCalls(builder: EventBuilder, id: string, step: JsonObject): void {
  const calls = objectsIn(step.tool_calls);
  const outputs = new Map<unknown, string>();
  for (const result of objectsIn(asObject(step.observation).results)) {
    // Terminus sends several commands and gets one screen back, which shows the state after the last.
    const callId = result.source_call_id ?? calls.at(-1)?.tool_call_id;
    outputs.set(callId, contentText([outputs.get(callId), contentText(result.content)]));
  }
  for (const [index, call] of calls.entries()) {
    // The format carries any agent's tools, so what they do is left to be guessed.
    builder.startTool(`${id}.${index}`, text(call.function_name), call.arguments, { batch: id });
    builder.finishTool(`${id}.${index}`, { output: outputs.get(call.tool_call_id) });
  }
}

function readTrajectory(builder: EventBuilder, trajectory: JsonObject, parent?: string, depth = 0): void {
  const agent = asObject(trajectory.agent);
  const steps = objectsIn(trajectory.steps);
  const key = keyOf(trajectory, parent);
  const part = amount(asObject(agent.extra).continuation_index) ?? 0;
  const prefix = text(trajectory.trajectory_id) ?? part;
  builder.seq = part * SEQ_PER_FILE;
  builder.setTime(steps.find((step) => step.timestamp)?.timestamp);
  builder.beginRun(key, { harness: text(agent.name) ?? "atif", model: text(agent.model_name), parent });

  for (const [index, step] of steps.entries()) {
    // A continuation opens with steps copied from the file before it.
    if (step.is_copied_context) continue;
    const id = `${prefix}.${index}`;
    builder.setTime(step.timestamp);
    if (step.source === "user") builder.userMessage(id, contentText(step.message), part === 0);
    if (step.source !== "agent") continue;
    builder.usage(id, text(step.model_name ?? agent.model_name), tokensOf(asObject(step.metrics)));
    builder.agentMessage(id, contentText(step.message));
    readCalls(builder, id, step);
  }
  // The totals include subagents and earlier files, so they stand in only when no step has figures of its own.
  if (!steps.some((step) => anyUsed(tokensOf(asObject(step.metrics))))) {
    builder.usage("total", text(agent.model_name), tokensOf(asObject(trajectory.final_metrics), "total_"));
  }
  if (depth === DEEPEST_SUBAGENT) return;
  for (const child of objectsIn(trajectory.subagent_trajectories)) readTrajectory(builder, child, key, depth + 1);
}

/** Harbor's Agent Trajectory Interchange Format. */
export const format: Format = {
  recognises: (record) => /^ATIF/.test(text(record.schema_version) ?? "") && Array.isArray(record.steps),
  open: (builder) => ({ read: (record) => void (format.recognises(record) && readTrajectory(builder, record)) }),
};
