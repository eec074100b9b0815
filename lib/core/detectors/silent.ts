import { formatDuration } from "@/lib/text/format";
import { isLive, quietIsExpected, quietMs } from "../state/activity";
import { runningTools } from "../state/tools";
import { defineDetector } from "./detector";

/** Nothing has been heard from the run for too long. */
export const silent = defineDetector({
  reason: "silent",
  label: "Went silent",
  looping: false,
  presumedDead: true,
  unreachable: true,
  detect({ run }) {
    if (quietIsExpected(run) || !isLive(run)) return [];
    // A running tool explains the quiet, unless its harness was sending heartbeats and has stopped.
    const tools = runningTools(run.tools);
    if (tools.length > 0 && !tools.some((tool) => tool.beating)) return [];
    const { lastEvent, facts, clock } = run;
    return [
      {
        dueAt: clock.quietFrom + quietMs(run),
        cause: "silence",
        level: "stuck",
        summary: `Nothing has been heard from this run for over ${formatDuration(quietMs(run))}, and it did not say that it had stopped.`,
        advice: `Check that the process is alive${facts.host ? ` on ${facts.host}` : ""} and can reach Loopwatch. If long pauses are normal here, have the harness send heartbeats or a higher \`quietSeconds\`.`,
        layer: "harness",
        evidence: lastEvent ? [lastEvent.id] : [],
        since: { id: lastEvent?.id ?? "", at: clock.quietFrom, costUsd: lastEvent?.costUsd ?? null },
      },
    ];
  },
});
