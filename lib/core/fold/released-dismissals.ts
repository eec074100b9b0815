import type { Reason } from "@/lib/protocol/runs";
import { CAUSE_PREFIX } from "../detectors/step-rules";
import type { RunState } from "../state/run-state";
import { dismiss } from "./reconcile";

// Release 0.1.0 named the causes of findings from steps by digests that today's rules do not take. A dismissal under
// such a cause is carried over by its place in the log.

const FROM_STEPS: Reason[] = ["repeating", "cycling", "same_error", "same_failure", "edit_churn", "fruitless"];

type Dismissal = { reason: Reason; cause: string };

export const isReleasedDismissal = ({ reason, cause }: Dismissal) =>
  FROM_STEPS.includes(reason) && !cause.startsWith(CAUSE_PREFIX);

/** Without this, the next step would carry the dismissal over again. */
export function stopCarrying(run: RunState, { reason }: Dismissal): void {
  if (FROM_STEPS.includes(reason)) delete run.stepsDismissedAt;
}

/** It covers the latest finding from steps. */
export function carryDismissal(run: RunState, dismissal: Dismissal, at: number): void {
  if (!isReleasedDismissal(dismissal)) return;
  run.stepsDismissedAt = at;
  if (run.lastStepFinding) dismiss(run, run.lastStepFinding);
}

/** It also covers a problem that had begun by then, and that today's rules name later. */
export function noteStepFinding(run: RunState): void {
  if (!run.stepFinding) return;
  const { reason, cause, since } = run.stepFinding.finding;
  run.lastStepFinding = { reason, cause };
  if (run.stepsDismissedAt !== undefined && since.at <= run.stepsDismissedAt) dismiss(run, { reason, cause });
}
