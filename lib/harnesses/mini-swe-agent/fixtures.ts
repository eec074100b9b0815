import { type Example, openAiUsage, TASK } from "../shared/transcripts/example";

const miniSweAgentRecords = (id: string) => [
  {
    trajectory_format: "mini-swe-agent-1",
    info: { exit_status: "Submitted", model_stats: { instance_cost: 0.5 } },
    messages: [
      { role: "user", content: `<pr_description>\n${TASK}\n</pr_description>` },
      {
        role: "assistant",
        content: "```bash\nnpm test\n```",
        extra: { response: { id, created: 1740819600, usage: openAiUsage(100) } },
      },
      { role: "user", content: "<returncode>1</returncode>\n<output>\n1 failed</output>" },
      {
        role: "assistant",
        content: "It fails.",
        extra: { response: { created: 1740819605, usage: openAiUsage(200) } },
      },
    ],
  },
];

export const examples: Example[] = [{ records: miniSweAgentRecords, outcome: "unknown" }];
