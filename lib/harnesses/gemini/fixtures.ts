import { COMMAND, type Example, TASK, time } from "../shared/transcripts/example";

export function geminiRecords(sessionId: string) {
  const reply = { id: "m1", timestamp: time(1), type: "gemini", content: "", tokens: { input: 100, output: 10 } };
  const result = [{ functionResponse: { response: { output: "Output: 1 failed\nExit Code: 1" } } }];
  return [
    { sessionId, projectHash: "0", startTime: time(0) },
    { id: "m0", timestamp: time(0), type: "user", content: [{ text: TASK }] },
    reply,
    { ...reply, toolCalls: [{ id: "t1", name: "run_shell_command", args: COMMAND, status: "success", result }] },
    { $set: { lastUpdated: time(2) } },
    {
      id: "m2",
      timestamp: time(3),
      type: "gemini",
      content: "It fails.",
      tokens: { input: 200, output: 15, thoughts: 5 },
    },
  ];
}

export const examples: Example[] = [{ records: geminiRecords, growsFrom: 1 }];
