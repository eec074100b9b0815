import type { Outcome } from "@/lib/protocol/events";
import type { EventRef } from "../log";
import type { ProgressMemory } from "./state";

export const newProgressMemory = (): ProgressMemory => ({
  verdicts: 0,
  round: { number: 0, of: "", checks: [] },
  steps: 0,
  otherCommands: 0,
  edits: 0,
  lastEdit: null,
  reported: [],
  derived: [],
  evicted: [],
  lost: { notPassed: false, edits: null, agentFailure: false },
  judgedByMaker: false,
  failedStarts: 0,
  metrics: [],
  missedTargets: [],
  claim: null,
});

/** The run, or one of its descendants, changed the work. */
export function observeEdit(memory: ProgressMemory, ref: EventRef): void {
  memory.edits += 1;
  memory.lastEdit = ref;
}

/** The run finished, or with null, was reopened. */
export function observeFinish(memory: ProgressMemory, outcome: Outcome | null, ref: EventRef): void {
  memory.claim = outcome === "succeeded" ? ref : null;
}
