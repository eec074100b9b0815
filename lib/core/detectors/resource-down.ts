import { clip } from "@/lib/text/format";
import { quietMs, toolPatienceMs } from "../state/activity";
import { toolCallsOf } from "../state/tools";
import { defineDetector, type FindingDraft } from "./detector";

/** A warning when a resource goes down, and stuck once it stays down past the time that the run expected. */
export const resourceDown = defineDetector({
  reason: "resource_down",
  label: "Resource down",
  looping: false,
  detect({ run }) {
    const { idle } = run;
    if (idle?.reason !== "resource_down" && idle?.reason !== "rate_limited") return [];
    const limited = idle.reason === "rate_limited";
    const what = limited ? "is held by a rate limit" : "is blocked because something that it needs is down";
    const finding = (level: FindingDraft["level"], dueAt: number): FindingDraft => ({
      dueAt,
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
    // A server that slept through the reset, on the agent's own laptop, gives it time to wake and try.
    const expectedBack = Math.max(idle.receivedAt, idle.until ?? 0, idle.retries ? run.clock.quietFrom : 0);
    const patience = limited && idle.until === null ? toolPatienceMs(run) : quietMs(run);
    // A script that starts its agent again and again leaves many runs that met the limit before doing anything.
    const leftNothing = limited && idle.exited && toolCallsOf(run.tools) === 0;
    const overdue = finding(leftNothing ? "warning" : "stuck", expectedBack + patience);
    // A rate limit that lifts on time is routine.
    return limited ? [overdue] : [finding("warning", 0), overdue];
  },
});
