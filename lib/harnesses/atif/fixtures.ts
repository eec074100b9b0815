import { COMMAND, type Example, openAiUsage, TASK } from "../shared/transcripts/example";

export const atifRecords = (session_id: string) => [
  {
    schema_version: "ATIF-v1.6",
    session_id,
    agent: { name: "terminus-2" },
    steps: [
      { source: "user", message: `Rules.\nTask Description:\n${TASK}\n\nCurrent terminal state:\n$` },
      {
        source: "agent",
        tool_calls: [{ tool_call_id: "t1", function_name: "bash", arguments: COMMAND }],
        observation: { results: [{ content: "1 failed" }] },
        metrics: openAiUsage(100),
      },
      { source: "agent", message: "It fails.", metrics: openAiUsage(200) },
    ],
    final_metrics: { total_prompt_tokens: 300, total_completion_tokens: 30 },
  },
];

export const examples: Example[] = [{ records: atifRecords, undated: true }];
