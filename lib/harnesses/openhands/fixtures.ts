import { COMMAND, type Example, openAiUsage, TASK, time } from "../shared/transcripts/example";

function openHandsRecords(id: string) {
  const tool_call_metadata = { function_name: "execute_bash", model_response: { id: "r1", usage: openAiUsage(100) } };
  return [
    { id, source: "user", action: "message", args: { content: TASK } },
    { id: 1, source: "agent", action: "run", args: COMMAND, tool_call_metadata },
    {
      id: 2,
      source: "agent",
      observation: "run",
      cause: 1,
      content: "1 failed",
      extras: { exit_code: 1 },
      tool_call_metadata,
    },
    {
      id: 3,
      source: "agent",
      action: "message",
      message: "It fails.",
      llm_metrics: { accumulated_token_usage: openAiUsage(300) },
    },
  ].map((event, second) => ({ ...event, timestamp: time(second) }));
}

export function openHandsSdkRecords(id: string) {
  const stats = (tokens: number) => ({ usage_to_metrics: { agent: { accumulated_token_usage: openAiUsage(tokens) } } });
  const call = { tool_name: "terminal", tool_call_id: "t1" };
  return [
    { kind: "MessageEvent", source: "user", llm_message: { content: [{ text: TASK }] } },
    { kind: "ConversationStateUpdateEvent", key: "stats", value: stats(100) },
    { kind: "ActionEvent", ...call, action: { ...COMMAND, kind: "TerminalAction" } },
    { kind: "ObservationEvent", ...call, observation: { content: [{ text: "1 failed" }], exit_code: 1 } },
    { kind: "ConversationStateUpdateEvent", key: "stats", value: stats(300) },
    { kind: "MessageEvent", llm_message: { content: [{ text: "It fails." }] } },
  ].map((event, second) => ({ source: "agent", ...event, id: `${id}-${second}`, timestamp: time(second) }));
}

export const examples: Example[] = [
  { records: openHandsRecords, growsFrom: 1 },
  { records: openHandsSdkRecords, growsFrom: 1 },
];
