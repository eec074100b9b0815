import type { JsonObject } from "@/lib/values/json";
import { asObject, objectsIn } from "@/lib/values/json";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import { openAiTokens, Tally } from "../shared/transcripts/tokens";
import { contentText, integer, parseIfJson, text } from "../shared/values";
import { exitCodeOf, isStillRunning, totalsOf } from "./metrics";
import { Terminal } from "./tools";

const NOT_CALLS = new Set(["message", "system", "null", "recall", "change_agent_state", "condensation", "finish"]);

export const isClassicEvent = (event: JsonObject) =>
  "id" in event && "source" in event && (typeof event.action === "string" || typeof event.observation === "string");

/** What the model asked for. The action's own `args` are OpenHands' translation of it. */
function inputOf(event: JsonObject, metadata: JsonObject): unknown {
  const [choice] = objectsIn(asObject(metadata.model_response).choices);
  const asked = objectsIn(asObject(choice?.message).tool_calls).find((call) => call.id === metadata.tool_call_id);
  const { thought: _thought, ...args } = asObject(event.args);
  return parseIfJson(asObject(asked?.function).arguments) ?? args;
}

function readAction(builder: EventBuilder, terminal: Terminal, id: string, event: JsonObject): void {
  const args = asObject(event.args);
  const metadata = asObject(event.tool_call_metadata);
  const action = text(event.action) ?? "";
  if (event.source === "user" && action === "message")
    builder.userMessage(id, contentText(args.content ?? event.message));
  if (event.source !== "agent") return;
  const words =
    action === "message" ? contentText(args.content ?? event.message) : contentText([args.thought, args.final_thought]);
  builder.agentMessage(id, words);
  if (metadata.function_name || !NOT_CALLS.has(action)) {
    const batch = text(asObject(metadata.model_response).id);
    terminal.start(id, text(metadata.function_name) ?? text(action), inputOf(event, metadata), batch);
  }
  if (action !== "finish") return;
  builder.finishTool(id, { ok: true });
  const done = args.task_completed;
  builder.finishRun(id, done === "true" ? "succeeded" : done === "false" ? "gave_up" : "unknown", text(words));
}

function readObservation(builder: EventBuilder, terminal: Terminal, id: string, event: JsonObject): void {
  const extras = asObject(event.extras);
  const failed = event.observation === "error" || event.observation === "user_rejected";
  const output = contentText(event.content);
  const status = event.observation === "user_rejected" ? "declined" : undefined;
  const result = { output, status, exitCode: exitCodeOf(extras), ok: failed ? false : undefined } as const;
  terminal.finish(`${integer(event.cause)}`, result, isStillRunning(extras));
  if (extras.agent_state === "error") builder.finishRun(id, "failed", text(extras.reason));
}

/** Reads the actions and observations of OpenHands before version 1. */
export function classicReader(builder: EventBuilder): (id: string, event: JsonObject) => void {
  const tally = new Tally();
  const terminal = new Terminal(builder);
  const counted = new BoundedMap<true>();
  return (id, event) => {
    // Every action of a response repeats its usage, and so does each one's observation.
    const response = asObject(asObject(event.tool_call_metadata).model_response);
    const call = text(response.id);
    if (call && !counted.has(call)) {
      counted.set(call, true);
      builder.usage(call, text(response.model), tally.add(openAiTokens(response.usage)));
    }
    // Only the totals hold the cost, and the tokens of replies that called no tool.
    builder.usage(`rest.${id}`, undefined, tally.reach(totalsOf(event.llm_metrics)));
    if (event.action) readAction(builder, terminal, id, event);
    else readObservation(builder, terminal, id, event);
  };
}
