import { COMMAND, type Example, TASK, time } from "../shared/transcripts/example";

export function claudeRow(sessionId: string, second: number, type: string, message: object, more: object = {}) {
  const place = { cwd: "/home/dev/shop", gitBranch: "main", timestamp: time(second) };
  return { sessionId, uuid: `u${second}`, type, message, ...place, ...more };
}

export function claudeReply(id: string, content: object[], fresh: number, output: number) {
  const usage = {
    input_tokens: fresh,
    cache_read_input_tokens: 40,
    cache_creation_input_tokens: 10,
    output_tokens: output,
  };
  return { id, model: "model-1", content, usage };
}

export const claudeCodeRecords = (id: string) => [
  { type: "summary", summary: "Another session's summary", leafUuid: "elsewhere" },
  claudeRow(id, 0, "user", { content: TASK }),
  claudeRow(id, 1, "assistant", claudeReply("m1", [{ type: "text", text: "Running it." }], 50, 1)),
  claudeRow(
    id,
    2,
    "assistant",
    claudeReply("m1", [{ type: "tool_use", id: "t1", name: "Bash", input: COMMAND }], 50, 10),
  ),
  claudeRow(id, 3, "user", {
    content: [{ type: "tool_result", tool_use_id: "t1", is_error: true, content: "Exit code 1\n1 failed" }],
  }),
  claudeRow(id, 4, "assistant", claudeReply("m2", [{ type: "text", text: "It fails." }], 150, 20)),
];

export const examples: Example[] = [{ records: claudeCodeRecords, growsFrom: 1 }];
