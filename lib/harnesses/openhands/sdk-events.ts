import type { JsonObject } from "@/lib/values/json";
import { asObject } from "@/lib/values/json";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import { digest } from "../shared/transcripts/ids";
import { signature, Tally } from "../shared/transcripts/tokens";
import { contentText, text } from "../shared/values";
import { exitCodeOf, isStillRunning, totalsOf } from "./metrics";
import { Terminal } from "./tools";

export const isSdkEvent = (event: JsonObject) =>
  "id" in event && "source" in event && /(?:Event|Observation)$/.test(text(event.kind) ?? "");

/** The latest action under each call id. Some models use the same ids in every reply. */
type Actions = BoundedMap<string>;

function readAction(builder: EventBuilder, terminal: Terminal, id: string, event: JsonObject, actions: Actions): void {
  const { kind: _kind, ...input } = asObject(event.action);
  builder.agentMessage(id, contentText(event.thought));
  actions.set(text(event.tool_call_id) ?? id, id);
  terminal.start(id, text(event.tool_name), input, text(event.llm_response_id));
}

function readResult(builder: EventBuilder, terminal: Terminal, id: string, event: JsonObject, actions: Actions): void {
  const observation = asObject(event.observation);
  const output = contentText(observation.content ?? observation.output ?? event.error ?? event.rejection_reason);
  const failed = event.kind !== "ObservationEvent" || observation.is_error === true;
  const status = event.kind === "UserRejectObservation" ? "declined" : undefined;
  const result = { output, status, exitCode: exitCodeOf(observation), ok: failed ? false : undefined } as const;
  const call = actions.get(text(event.tool_call_id) ?? "") ?? id;
  terminal.finish(call, result, !failed && isStillRunning(observation), text(event.tool_name));
  if (event.tool_name === "finish" && !failed) builder.finishRun(id, "unknown", text(output));
}

/** Reads the events of the OpenHands SDK, and the `stats` in a conversation's base_state.json. */
export function sdkReader(builder: EventBuilder): (id: string, event: JsonObject) => void {
  const tallies = new BoundedMap<Tally>();
  const actions: Actions = new BoundedMap();
  const terminal = new Terminal(builder);

  function readStats(stats: unknown): void {
    for (const [name, metrics] of Object.entries(asObject(asObject(stats).usage_to_metrics))) {
      const tally = tallies.get(name) ?? new Tally();
      tallies.set(name, tally);
      const total = totalsOf(metrics);
      // Named for where it starts, so that a total that has grown since the last import replaces the old one.
      const call = `${name}.${digest(signature(tally.counted))}`;
      builder.usage(call, text(asObject(metrics).model_name), tally.reach(total));
    }
  }

  return (id, event) => {
    readStats(event.key === "stats" ? event.value : (event.stats ?? asObject(event.value).stats));
    switch (event.kind) {
      case "MessageEvent": {
        const words = contentText(asObject(event.llm_message).content);
        return event.source === "agent"
          ? builder.agentMessage(id, words)
          : builder.userMessage(id, words, event.source === "user");
      }
      case "ActionEvent":
        return readAction(builder, terminal, id, event, actions);
      case "ObservationEvent":
      case "AgentErrorEvent":
      case "UserRejectObservation":
        return readResult(builder, terminal, id, event, actions);
      case "ConversationErrorEvent":
        return builder.finishRun(id, "failed", text(event.detail));
    }
  };
}
