import type { Format } from "@/lib/harnesses/transcripts/format";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { anyUsed, type Tokens } from "@/lib/harnesses/transcripts/tokens";
import { amount, digest, object, objects, text, wordsIn } from "@/lib/harnesses/transcripts/values";
import type { JsonObject } from "@/lib/protocol/json";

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
  const agent = object(trajectory.agent);
  const prompt = objects(trajectory.steps).find((step) => step.source === "user");
  return `atif-${digest(parent, text(agent.name), text(agent.model_name), text(prompt?.timestamp), wordsIn(prompt?.message))}`;
}

function tokensOf(metrics: JsonObject, prefix = ""): Tokens {
  return {
    inputTokens: amount(metrics[`${prefix}prompt_tokens`]),
    outputTokens: amount(metrics[`${prefix}completion_tokens`]),
    cacheReadTokens: amount(metrics[`${prefix}cached_tokens`]),
    cacheWriteTokens: amount(object(metrics.extra)[`${prefix}cache_creation_input_tokens`]),
    costUsd: amount(metrics[`${prefix}cost_usd`]),
  };
}

function readCalls(story: Story, id: string, step: JsonObject): void {
  const calls = objects(step.tool_calls);
  const outputs = new Map<unknown, string>();
  for (const result of objects(object(step.observation).results)) {
    // Terminus sends several commands and gets one screen back, which shows the state after the last.
    const callId = result.source_call_id ?? calls.at(-1)?.tool_call_id;
    outputs.set(callId, wordsIn([outputs.get(callId), wordsIn(result.content)]));
  }
  for (const [index, call] of calls.entries()) {
    story.startTool(`${id}.${index}`, text(call.function_name), call.arguments);
    story.finishTool(`${id}.${index}`, { output: outputs.get(call.tool_call_id) });
  }
}

function readTrajectory(story: Story, trajectory: JsonObject, parent?: string, depth = 0): void {
  const agent = object(trajectory.agent);
  const steps = objects(trajectory.steps);
  const key = keyOf(trajectory, parent);
  const part = amount(object(agent.extra).continuation_index) ?? 0;
  const prefix = text(trajectory.trajectory_id) ?? part;
  story.seq = part * SEQ_PER_FILE;
  story.at(steps.find((step) => step.timestamp)?.timestamp);
  story.begin(key, { harness: text(agent.name) ?? "atif", model: text(agent.model_name), parent });

  for (const [index, step] of steps.entries()) {
    // A continuation opens with steps copied from the file before it.
    if (step.is_copied_context) continue;
    const id = `${prefix}.${index}`;
    story.at(step.timestamp);
    if (step.source === "user") story.prompt(id, wordsIn(step.message), part === 0);
    if (step.source !== "agent") continue;
    story.use(id, text(step.model_name ?? agent.model_name), tokensOf(object(step.metrics)));
    story.say(id, wordsIn(step.message));
    readCalls(story, id, step);
  }
  // The totals include subagents and earlier files, so they stand in only when no step has figures of its own.
  if (!steps.some((step) => anyUsed(tokensOf(object(step.metrics))))) {
    story.use("total", text(agent.model_name), tokensOf(object(trajectory.final_metrics), "total_"));
  }
  if (depth === DEEPEST_SUBAGENT) return;
  for (const child of objects(trajectory.subagent_trajectories)) readTrajectory(story, child, key, depth + 1);
}

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: Format = {
  name: "ATIF",
  recognises: (record) => /^ATIF/.test(text(record.schema_version) ?? "") && Array.isArray(record.steps),
  open: (story) => ({ read: (record) => void (atif.recognises(record) && readTrajectory(story, record)) }),
};
