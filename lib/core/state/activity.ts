import type { RunStateName } from "@/lib/protocol/runs";
import { countsAsStuck } from "./findings";
import { reviewOf } from "./review";
import type { RunStanding } from "./run-state";
import type { TimeUse } from "./time";
import { type OpenTool, runningTools } from "./tools";

const DEFAULT_QUIET_SECONDS = 600;
/** A build or a test suite may be quiet for much longer than an agent between steps. */
const TOOL_PATIENCE = 4;

export const quietMs = (run: RunStanding) => (run.facts.quietSeconds ?? DEFAULT_QUIET_SECONDS) * 1000;
export const toolPatienceMs = (run: RunStanding) => quietMs(run) * TOOL_PATIENCE;

/** Only a live harness promises to keep reporting. Traces and imports just end. */
export const isLive = (run: RunStanding) => run.sources.includes("live");

export function quietIsExpected(run: RunStanding): boolean {
  return run.finish !== null || run.pendingRequests > 0 || run.paused || run.idle !== null;
}

/** When a run known only from traces turns idle, or null for any other run. */
export function tracesEndAt(run: RunStanding): number | null {
  return !isLive(run) && run.sources.includes("otlp") && !run.finish ? run.clock.quietFrom + quietMs(run) : null;
}

function hasGoneQuiet(run: RunStanding): boolean {
  return !isLive(run) && run.clock.sweptAt >= (tracesEndAt(run) ?? 0);
}

/** The calls that may still give a result. A file that ends in the middle of one has no more to say. */
export function openCallsOf(run: RunStanding): OpenTool[] {
  return hasGoneQuiet(run) ? [] : runningTools(run.tools).filter(({ source }) => source !== "import");
}

export function stateNameOf(run: RunStanding): RunStateName {
  if (run.finish) return "finished";
  if (run.pendingRequests > 0) return "waiting";
  if (run.paused) return "paused";
  if (hasGoneQuiet(run)) return "idle";
  if (run.open.some((finding) => countsAsStuck(run, finding))) return "stuck";
  return run.idle ? "idle" : "working";
}

const IDLE_PARTS = {
  needs_person: "waitingMs",
  unexplained: "idleMs",
  no_work: "idleMs",
  resource_down: "blockedMs",
  rate_limited: "blockedMs",
} as const;

/** Why the run stands still, if it is known to. */
export function standstillOf(run: RunStanding): TimeUse | null {
  if (run.finish) return { part: "idleMs", cause: "finished" };
  if (run.pendingRequests > 0) return { part: "waitingMs", cause: "request", request: run.waitingFor[0] };
  if (run.paused) return { part: "waitingMs", cause: "paused" };
  if (!run.idle) return null;
  const cause = run.idle.reason;
  if (reviewOf(run).status === "accepted" && IDLE_PARTS[cause] !== "blockedMs")
    return { part: "idleMs", cause: "no_work" };
  // An unattended run that stopped without a reason needs a person's prompt, so its time counts as waiting.
  return { part: cause === "unexplained" && run.facts.unattended ? "waitingMs" : IDLE_PARTS[cause], cause };
}

/** How to book the time from the last entry up to `at`. */
export function timeUseUntil(run: RunStanding, at: number): TimeUse {
  const standstill = standstillOf(run);
  if (standstill) return standstill;
  const patience = runningTools(run.tools).length > 0 ? toolPatienceMs(run) : quietMs(run);
  if (at - (run.time.until ?? at) > patience) return { part: "unknownMs" };
  return {
    part: run.open.some((finding) => finding.looping && countsAsStuck(run, finding)) ? "loopingMs" : "workingMs",
  };
}
