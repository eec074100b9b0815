import { type Example, TASK } from "../shared/transcripts/example";

export const sweAgentRecords = (id: string) => [
  {
    trajectory: [{ action: "npm test\n", observation: "1 failed", thought: "It fails.", response: id }],
    history: [
      { role: "user", is_demo: true, content: "A demonstration" },
      { role: "user", content: `Solve this.\nISSUE:\n${TASK}\n\nINSTRUCTIONS:\nBe brief.` },
    ],
    info: { exit_status: "exit_cost", model_stats: { tokens_sent: 300, tokens_received: 30 } },
  },
];

export const examples: Example[] = [{ records: sweAgentRecords, outcome: "gave_up", undated: true }];
