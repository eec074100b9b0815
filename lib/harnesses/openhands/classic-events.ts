import { Recent } from "@/lib/harnesses/transcripts/recent";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { openAiTokens, Tally } from "@/lib/harnesses/transcripts/tokens";
import { integer, object, objects, text, unwrap, wordsIn } from "@/lib/harnesses/transcripts/values";
import type { JsonObject } from "@/lib/protocol/json";
import { exitCodeOf, totalsOf } from "./metrics";

const NOT_CALLS = new Set(["message", "system", "null", "recall", "change_agent_state", "condensation", "finish"]);

export const isClassicEvent = (event: JsonObject) =>
  "id" in event && "source" in event && (typeof event.action === "string" || typeof event.observation === "string");

/** What the model asked for. The action's own `args` are OpenHands' translation of it. */
function inputOf(event: JsonObject, metadata: JsonObject): unknown {
  const [choice] = objects(object(metadata.model_response).choices);
  const asked = objects(object(choice?.message).tool_calls).find((call) => call.id === metadata.tool_call_id);
  const { thought: _thought, ...args } = object(event.args);
  return unwrap(object(asked?.function).arguments) ?? args;
}

function readAction(story: Story, id: string, event: JsonObject): void {
  const args = object(event.args);
  const metadata = object(event.tool_call_metadata);
  const action = text(event.action) ?? "";
  if (event.source === "user" && action === "message") story.prompt(id, wordsIn(args.content ?? event.message));
  if (event.source !== "agent") return;
  const words =
    action === "message" ? wordsIn(args.content ?? event.message) : wordsIn([args.thought, args.final_thought]);
  story.say(id, words);
  if (metadata.function_name || !NOT_CALLS.has(action)) {
    story.startTool(id, text(metadata.function_name) ?? text(action), inputOf(event, metadata));
  }
  if (action !== "finish") return;
  story.finishTool(id, { ok: true });
  const done = args.task_completed;
  story.finish(id, done === "true" ? "succeeded" : done === "false" ? "gave_up" : "unknown", text(words));
}

function readObservation(story: Story, id: string, event: JsonObject): void {
  const extras = object(event.extras);
  const failed = event.observation === "error" || event.observation === "user_rejected";
  const output = wordsIn(event.content);
  story.finishTool(`${integer(event.cause)}`, { output, exitCode: exitCodeOf(extras), ok: failed ? false : undefined });
  if (extras.agent_state === "error") story.finish(id, "failed", text(extras.reason));
}

/** Reads the actions and observations of OpenHands before version 1. */
export function classicReader(story: Story): (id: string, event: JsonObject) => void {
  const tally = new Tally();
  const counted = new Recent<true>();
  return (id, event) => {
    // Every action of a response repeats its usage, and so does each one's observation.
    const response = object(object(event.tool_call_metadata).model_response);
    const call = text(response.id);
    if (call && !counted.has(call)) {
      counted.set(call, true);
      story.use(call, text(response.model), tally.add(openAiTokens(response.usage)));
    }
    // Only the totals hold the cost, and the tokens of replies that called no tool.
    story.use(`rest.${id}`, undefined, tally.reach(totalsOf(event.llm_metrics)));
    if (event.action) readAction(story, id, event);
    else readObservation(story, id, event);
  };
}
