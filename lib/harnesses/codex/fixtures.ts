import { type Example, TASK, time } from "../shared/transcripts/example";

export function codexRecords(id: string) {
  const tokens = (input_tokens: number, output_tokens: number) => ({
    input_tokens,
    output_tokens,
    cached_input_tokens: 40,
  });
  const count = (total_token_usage: object, last_token_usage: object) =>
    ["event_msg", { type: "token_count", info: { total_token_usage, last_token_usage } }] as const;
  const message = (role: string, text: string) =>
    ["response_item", { type: "message", role, content: [{ text }] }] as const;
  const output = "Chunk ID: a1\nWall time: 0.5 seconds\nProcess exited with code 1\nOutput:\n1 failed";
  return [
    ["session_meta", { id, cwd: "/home/dev/shop", git: { branch: "main" } }],
    message("user", "<environment_context>shop</environment_context>"),
    message("user", TASK),
    ["event_msg", { type: "user_message", message: TASK }],
    ["response_item", { type: "function_call", call_id: "t1", name: "exec_command", arguments: '{"cmd":"npm test"}' }],
    ["token_usage_record", { response_id: "r1", usage: tokens(100, 10) }],
    count(tokens(100, 10), tokens(100, 10)),
    ["response_item", { type: "function_call_output", call_id: "t1", output }],
    count(tokens(100, 10), tokens(100, 10)),
    message("assistant", "It fails."),
    ["token_usage_record", { response_id: "r2", usage: tokens(200, 20) }],
    count(tokens(300, 30), tokens(200, 20)),
  ].map(([type, payload], second) => ({ timestamp: time(second), type, payload }));
}

export const examples: Example[] = [{ records: codexRecords, growsFrom: 1 }];
