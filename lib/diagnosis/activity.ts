import type { RunStateName } from "@/lib/protocol/runs";
import { isAlarm } from "./findings";
import type { RunState } from "./state";
import type { TimePart } from "./time";
import { runningTools } from "./tools";

const DEFAULT_QUIET_SECONDS = 600;
/** A build or a test suite may be quiet for much longer than an agent between steps. */
const TOOL_PATIENCE = 4;

export const quietMs = (run: RunState) => (run.facts.quietSeconds ?? DEFAULT_QUIET_SECONDS) * 1000;
export const toolPatienceMs = (run: RunState) => quietMs(run) * TOOL_PATIENCE;

/** Only a live harness promises to keep reporting. Traces and imports just end. */
export const isLive = (run: RunState) => run.sources.includes("live");

export function quietIsExpected(run: RunState): boolean {
  return run.finish !== null || run.pendingRequests > 0 || run.paused || run.idle !== null;
}

/** When a run known only from traces turns idle, or null for any other run. */
export function tracesEndAt(run: RunState): number | null {
  return !isLive(run) && run.sources.includes("otlp") && !run.finish ? run.clock.quietFrom + quietMs(run) : null;
}

function hasGoneQuiet(run: RunState): boolean {
  return !isLive(run) && run.clock.sweptAt >= (tracesEndAt(run) ?? 0);
}

export function stateNameOf(run: RunState): RunStateName {
  if (run.finish) return "finished";
  if (run.pendingRequests > 0) return "waiting";
  if (run.paused) return "paused";
  if (hasGoneQuiet(run)) return "idle";
  if (run.open.some((finding) => isAlarm(run, finding))) return "stuck";
  return run.idle ? "idle" : "working";
}

/** Why the run stands still, if it is known to. */
export function standstillOf(run: RunState): TimePart | null {
  if (run.finish) return "idleMs";
  if (run.pendingRequests > 0 || run.paused) return "waitingMs";
  switch (run.idle?.reason) {
    case undefined:
      return null;
    case "needs_person":
      return "waitingMs";
    case "unexplained":
      return run.facts.unattended ? "waitingMs" : "idleMs";
    case "no_work":
      return "idleMs";
    case "resource_down":
    case "rate_limited":
      return "blockedMs";
  }
}

/** How to book the time from the last entry up to `at`. */
export function timePartUntil(run: RunState, at: number): TimePart {
  const standstill = standstillOf(run);
  if (standstill) return standstill;
  const patience = runningTools(run.tools).length > 0 ? toolPatienceMs(run) : quietMs(run);
  if (at - (run.time.until ?? at) > patience) return "unknownMs";
  return run.open.some((finding) => finding.looping && isAlarm(run, finding)) ? "loopingMs" : "workingMs";
}
