import { COMMAND, type Example, TASK, time } from "../shared/transcripts/example";

export const loopwatchRecords = (run: string) =>
  [
    { type: "run.started", title: TASK },
    { type: "tool.finished", source: "otlp", tool: "bash", input: COMMAND },
    { type: "tool.finished", tool: "bash", input: COMMAND, exitCode: 1 },
    { type: "x_loopwatch.request" },
    { type: "usage", source: "otlp", inputTokens: 300, outputTokens: 30 },
    { type: "usage", source: "import", inputTokens: 300, outputTokens: 30 },
  ].map((event, second) => ({ run, id: `e${second}`, at: time(second), receivedAt: time(second), ...event }));

/** An export judges its sources as a whole, so its first two records alone give other events. */
export const examples: Example[] = [{ records: loopwatchRecords, growsFrom: 3, passedOn: true }];
