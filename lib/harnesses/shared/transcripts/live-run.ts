import type { Run } from "@/lib/protocol/runs";
import type { ImportedEvent } from "./event-builder";

export type StoredRun = Pick<Run, "lastHeardAt" | "lastEventAt" | "startedAt" | "finishedAt" | "idle" | "toolCalls">;

export const isLive = (run: StoredRun | undefined): run is StoredRun => Boolean(run?.lastHeardAt);

/**
 * Whether an event can join a run that reported itself. Its messages and verdicts would stand there twice, and most
 * other events could finish the run, reopen it or end its idleness.
 */
export function addsToLiveRun(event: ImportedEvent, run: StoredRun): boolean {
  // Usage changes no state, and counts only if the run reported none.
  if (event.type === "usage") return true;
  if (event.type !== "tool.finished" || run.toolCalls > 0) return false;
  const until = run.finishedAt ?? run.idle?.since ?? run.lastEventAt;
  return event.at !== undefined && until !== null && event.at < until;
}
