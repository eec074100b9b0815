import { Recent } from "@/lib/harnesses/transcripts/recent";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { signature, Tally } from "@/lib/harnesses/transcripts/tokens";
import { digest, object, text, wordsIn } from "@/lib/harnesses/transcripts/values";
import type { JsonObject } from "@/lib/protocol/json";
import { exitCodeOf, totalsOf } from "./metrics";

export const isSdkEvent = (event: JsonObject) =>
  "id" in event && "source" in event && /(?:Event|Observation)$/.test(text(event.kind) ?? "");

/** The latest action under each call id. Some models use the same ids in every reply. */
type Actions = Recent<string>;

function readAction(story: Story, id: string, event: JsonObject, actions: Actions): void {
  const { kind: _kind, ...input } = object(event.action);
  story.say(id, wordsIn(event.thought));
  actions.set(text(event.tool_call_id) ?? id, id);
  story.startTool(id, text(event.tool_name), input);
}

function readResult(story: Story, id: string, event: JsonObject, actions: Actions): void {
  const observation = object(event.observation);
  const output = wordsIn(observation.content ?? observation.output ?? event.error ?? event.rejection_reason);
  const failed = event.kind !== "ObservationEvent" || observation.is_error === true;
  const result = { output, exitCode: exitCodeOf(observation), ok: failed ? false : undefined };
  story.finishTool(actions.get(text(event.tool_call_id) ?? "") ?? id, result, text(event.tool_name));
  if (event.tool_name === "finish" && !failed) story.finish(id, "unknown", text(output));
}

/** Reads the events of the OpenHands SDK, and the `stats` in a conversation's base_state.json. */
export function sdkReader(story: Story): (id: string, event: JsonObject) => void {
  const tallies = new Recent<Tally>();
  const actions: Actions = new Recent();

  function readStats(stats: unknown): void {
    for (const [name, metrics] of Object.entries(object(object(stats).usage_to_metrics))) {
      const tally = tallies.get(name) ?? new Tally();
      tallies.set(name, tally);
      const total = totalsOf(metrics);
      // Named for where it starts, so that a total that has grown since the last import replaces the old one.
      const call = `${name}.${digest(signature(tally.counted))}`;
      story.use(call, text(object(metrics).model_name), tally.reach(total));
    }
  }

  return (id, event) => {
    readStats(event.key === "stats" ? event.value : (event.stats ?? object(event.value).stats));
    switch (event.kind) {
      case "MessageEvent": {
        const words = wordsIn(object(event.llm_message).content);
        return event.source === "agent" ? story.say(id, words) : story.prompt(id, words, event.source === "user");
      }
      case "ActionEvent":
        return readAction(story, id, event, actions);
      case "ObservationEvent":
      case "AgentErrorEvent":
      case "UserRejectObservation":
        return readResult(story, id, event, actions);
      case "ConversationErrorEvent":
        return story.finish(id, "failed", text(event.detail));
    }
  };
}
