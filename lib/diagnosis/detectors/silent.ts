import { formatDuration } from "@/lib/protocol/text";
import { quietIsExpected, quietMs } from "../activity";
import type { TimedSignal } from "../signal";
import type { RunState } from "../state";
import { runningTools } from "../tools";

export function silent(run: RunState): TimedSignal[] {
  if (quietIsExpected(run)) return [];
  // A running tool explains the quiet, unless its harness was sending heartbeats and has stopped.
  const tools = runningTools(run.tools);
  if (tools.length > 0 && !tools.some((tool) => tool.beating)) return [];
  const { lastEvent, facts, clock } = run;
  return [
    {
      due: clock.quietFrom + quietMs(run),
      signal: () => ({
        reason: "silent",
        cause: "silence",
        level: "stuck",
        summary: `Nothing has been heard from this run for over ${formatDuration(quietMs(run))}, and it did not say that it had stopped.`,
        advice: `Check that the process is alive${facts.host ? ` on ${facts.host}` : ""} and can reach Loopwatch. If long pauses are normal here, have the harness send heartbeats or a higher \`quietSeconds\`.`,
        layer: "harness",
        evidence: lastEvent ? [lastEvent.id] : [],
        since: { id: lastEvent?.id ?? "", at: clock.quietFrom, costUsd: lastEvent?.costUsd ?? null },
      }),
    },
  ];
}
