import { clip } from "@/lib/protocol/text";
import { quietMs, toolPatienceMs } from "../activity";
import type { Signal, TimedSignal } from "../signal";
import type { RunState } from "../state";

/** A warning when a resource goes down, and stuck once it stays down past the time that the run expected. */
export function resourceDown(run: RunState): TimedSignal[] {
  const { idle } = run;
  if (idle?.reason !== "resource_down" && idle?.reason !== "rate_limited") return [];
  const limited = idle.reason === "rate_limited";
  const what = limited ? "is held by a rate limit" : "is blocked because something that it needs is down";
  const at = (level: Signal["level"]) => (): Signal => ({
    reason: "resource_down",
    cause: idle.reason,
    level,
    summary: `The agent ${what}${level === "stuck" ? ", for longer than expected" : ""}${idle.message ? `: ${clip(idle.message, 200)}` : "."}`,
    advice: limited
      ? "Restart the agent once the limit resets, or give the harness a higher quota or a fallback model."
      : "Bring the resource back, then tell the agent to go on. No change to its work will help.",
    layer: "harness",
    evidence: [idle.since.id],
    since: idle.since,
  });
  const expectedBack = Math.max(idle.receivedAt, idle.until ?? 0);
  const patience = limited && idle.until === null ? toolPatienceMs(run) : quietMs(run);
  const overdue = { due: expectedBack + patience, signal: at("stuck") };
  // A rate limit that lifts on time is routine.
  return limited ? [overdue] : [overdue, { due: 0, signal: at("warning") }];
}
