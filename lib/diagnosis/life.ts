import type { EventOf, Outcome } from "@/lib/protocol/events";
import { clip } from "@/lib/protocol/text";
import { leaveAllNodes } from "./graph";
import { MEASURES } from "./limits";
import { observeEdit, observeFinish } from "./progress/memory";
import type { Moment } from "./signal";
import type { RunState } from "./state";
import { newStepMemory } from "./steps/memory";
import { abandonTools } from "./tools";

const TEXT_FACTS = ["title", "goal", "task", "harness", "model", "host", "repo", "branch", "commit", "url"] as const;

export function learnFacts({ facts }: RunState, event: EventOf<"run.started">): void {
  for (const field of TEXT_FACTS) {
    const value = event[field];
    if (value?.trim()) facts[field] = clip(value, field === "goal" ? 4000 : 1000);
  }
  for (const limit of MEASURES) facts.limits[limit] = event.limits?.[limit] ?? facts.limits[limit];
  facts.unattended = event.unattended ?? facts.unattended;
  facts.quietSeconds = event.quietSeconds ?? facts.quietSeconds;
  if (event.parent !== event.run) facts.parent ??= event.parent;
}

export function finish(run: RunState, outcome: Outcome, summary: string | undefined, moment: Moment): void {
  const pinned = { events: run.eventCount, digest: run.digest };
  run.finish = { outcome, summary: summary ? clip(summary, 4000) : null, at: moment.at, ...pinned };
  delete run.reopenedFinish;
  leaveAllNodes(run.graph, moment.at);
  run.idle = null;
  run.paused = false;
  abandonTools(run.tools);
  run.steps = newStepMemory();
  run.signals.steps = [];
  observeFinish(run.progress, outcome, moment);
}

export function reopen(run: RunState, moment: Moment): void {
  if (!run.finish) return;
  run.finish = null;
  observeFinish(run.progress, null, moment);
}

/**
 * A sender's slow clock can date its finish before a request, which the server dates. A finish that only arrived once
 * the request had closed came after it all the same.
 */
export function restoreFinish(run: RunState, closedAt: number, moment: Moment): void {
  if (!run.reopenedFinish || run.pendingRequests > 0 || (run.finishHeardAt ?? 0) < closedAt) return;
  run.finish = run.reopenedFinish;
  observeFinish(run.progress, run.finish.outcome, run.lastEvent ?? moment);
}

export function noteEdit(run: RunState, moment: Moment): void {
  run.lastEdit = moment;
  observeEdit(run.progress, moment);
}

/** Time that the run spent waiting is not silence. */
export function restartClock({ clock }: RunState, at: number): void {
  clock.quietFrom = Math.max(clock.quietFrom, at);
  clock.busyFrom = Math.max(clock.busyFrom, at);
}
