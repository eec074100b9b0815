import { LOOP_HARNESS } from "@/lib/protocol/runs";
import { formatDuration } from "@/lib/text/format";
import { asObject } from "@/lib/values/json";
import { quietIsExpected, quietMs, toolPatienceMs } from "../state/activity";
import type { RunState } from "../state/run-state";
import { type OpenTool, runningTools } from "../state/tools";
import { defineDetector, type FindingDraft } from "./detector";

/** A loop's heartbeats show that the loop is alive, and say nothing of its agent. */
function hungAgent(run: RunState, tool: OpenTool): FindingDraft[] {
  const timeoutMs = (Number(asObject(tool.input).timeoutSeconds) || 0) * 1000;
  const finding = (level: FindingDraft["level"], afterMs: number): FindingDraft => ({
    dueAt: run.clock.busyFrom + afterMs,
    cause: tool.label,
    level,
    summary: `The agent has not exited, and has reported nothing for over ${formatDuration(afterMs)}.`,
    advice:
      "It may be waiting for input. Give `loop` an `--attempt-timeout`, which ends the agent and checks its work.",
    layer: "harness",
    evidence: [tool.since.id],
    since: tool.since,
  });
  const patience = toolPatienceMs(run);
  // With a timeout the loop ends the agent itself, and needs a person only if that fails.
  if (timeoutMs > 0) return [finding("stuck", timeoutMs + quietMs(run))];
  return [finding("warning", patience), finding("stuck", 2 * patience)];
}

/** A tool call has gone too long without a result. */
export const toolHung = defineDetector({
  reason: "tool_hung",
  label: "Hung tool",
  looping: false,
  presumedDead: true,
  detect({ run }) {
    const tool = runningTools(run.tools).at(-1);
    if (!tool || quietIsExpected(run)) return [];
    if (run.facts.harness === LOOP_HARNESS && tool.tool === "agent" && tool.beating) return hungAgent(run, tool);
    const patience = toolPatienceMs(run);
    return [
      {
        dueAt: run.clock.busyFrom + patience,
        cause: tool.label,
        // With heartbeats the process is known to be alive, and may only be slow. If they stop, it is `silent`.
        level: tool.beating ? "warning" : "stuck",
        summary: `\`${tool.label}\` has been running for over ${formatDuration(patience)} with no result.`,
        advice:
          "It may be waiting for input, or watching for changes and never meant to end. Give the harness's commands a timeout, and run servers in the background.",
        layer: "harness",
        evidence: [tool.since.id],
        since: tool.since,
      },
    ];
  },
});
