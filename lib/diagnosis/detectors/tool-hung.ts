import { formatDuration } from "@/lib/protocol/text";
import { quietIsExpected, toolPatienceMs } from "../activity";
import type { TimedSignal } from "../signal";
import type { RunState } from "../state";
import { runningTools } from "../tools";

export function toolHung(run: RunState): TimedSignal[] {
  const tool = runningTools(run.tools).at(-1);
  if (!tool || quietIsExpected(run)) return [];
  const patience = toolPatienceMs(run);
  return [
    {
      due: run.clock.busyFrom + patience,
      signal: () => ({
        reason: "tool_hung",
        cause: tool.label,
        // With heartbeats the process is known to be alive, and may only be slow. If they stop, it is `silent`.
        level: tool.beating ? "warning" : "stuck",
        summary: `\`${tool.label}\` has been running for over ${formatDuration(patience)} with no result.`,
        advice:
          "It may be waiting for input, or watching for changes and never meant to end. Give the harness's commands a timeout, and run servers in the background.",
        layer: "harness",
        evidence: [tool.since.id],
        since: tool.since,
      }),
    },
  ];
}
