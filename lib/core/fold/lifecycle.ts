import type { EventRef } from "@/lib/core/log";
import type { EventOf, Outcome } from "@/lib/protocol/events";
import { clip } from "@/lib/text/format";
import { isStockLine, titleOf } from "@/lib/text/title";
import { MEASURES } from "../limits";
import { reopenBacklog } from "../progress/backlog";
import { observeEdit, observeFinish } from "../progress/memory";
import { leaveAllNodes } from "../state/graph";
import type { RunState } from "../state/run-state";
import { abandonTools } from "../state/tools";
import { newStepMemory } from "../steps/memory";
import { updateOrigin } from "./origin";

const TEXT_FACTS = ["title", "goal", "task", "harness", "model", "host", "repo", "branch", "commit", "url"] as const;

export function updateFacts({ facts }: RunState, event: EventOf<"run.started">): void {
  for (const field of TEXT_FACTS) {
    const value = event[field];
    if (value?.trim()) facts[field] = clip(value, field === "goal" ? 4000 : 1000);
  }
  updateOrigin(facts, event);
  // Older hooks, and other harnesses, title a run with its prompt's first line.
  if (facts.title && facts.goal && isStockLine(facts.title)) facts.title = titleOf(facts.goal);
  for (const limit of MEASURES) facts.limits[limit] = event.limits?.[limit] ?? facts.limits[limit];
  facts.unattended = event.unattended ?? facts.unattended;
  // Release 0.1.0 stored these two fields unchecked.
  if (typeof event.review === "boolean") facts.review = event.review;
  if (typeof event.folder === "string") facts.folder = clip(event.folder, 1000);
  facts.quietSeconds = event.quietSeconds ?? facts.quietSeconds;
  if (event.parent !== event.run) facts.parent ??= event.parent;
}

export function finish(
  run: RunState,
  outcome: Outcome,
  summary: string | undefined,
  ref: EventRef,
  receivedAt: number,
): void {
  run.lastFinish = { at: ref.at, receivedAt };
  const pinned = { events: run.eventCount, digest: run.digest };
  run.finish = { outcome, summary: summary ? clip(summary, 4000) : null, at: ref.at, ...pinned };
  delete run.reopenedFinish;
  leaveAllNodes(run.graph, ref.at);
  run.idle = null;
  run.paused = false;
  abandonTools(run.tools);
  run.steps = newStepMemory();
  run.stepFinding = null;
  observeFinish(run.progress, outcome, ref);
}

export function reopen(run: RunState, ref: EventRef): void {
  if (!run.finish) return;
  run.finish = null;
  reopenBacklog(run.progress);
  observeFinish(run.progress, null, ref);
}

/**
 * A sender's slow clock can date its finish before a request, which the server dates. A finish that only arrived once
 * the request had closed came after it all the same.
 */
export function restoreFinish(run: RunState, closedAt: number, ref: EventRef): void {
  if (!run.reopenedFinish || run.pendingRequests > 0 || (run.lastFinish?.receivedAt ?? 0) < closedAt) return;
  run.finish = run.reopenedFinish;
  observeFinish(run.progress, run.finish.outcome, run.lastEvent ?? ref);
}

export function noteEdit(run: RunState, ref: EventRef): void {
  run.lastEdit = ref;
  observeEdit(run.progress, ref);
}

/** Called when a wait ends, so that the time spent waiting does not count as silence. */
export function restartClock({ clock }: RunState, at: number): void {
  clock.quietFrom = Math.max(clock.quietFrom, at);
  clock.busyFrom = Math.max(clock.busyFrom, at);
}
