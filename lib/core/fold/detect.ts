import { DETECTORS, detectorOf } from "../detectors/all";
import type { Detector, FindingDraft, Observation } from "../detectors/detector";
import { isLive, tracesEndAt } from "../state/activity";
import { causeKey, type DetectedFinding } from "../state/findings";
import type { RunState } from "../state/run-state";
import type { StepContext } from "../steps/memory";
import { noteStepFinding } from "./released-dismissals";
import { chooseStepFinding } from "./step-finding";

type Draft = FindingDraft & DetectedFinding;

function askDetectors(run: RunState, latestStep?: StepContext, detectors = DETECTORS): Draft[] {
  const drafts: Draft[] = [];
  const clockCounts = !run.finish && isLive(run);
  for (const detector of detectors) {
    const { reason, thresholds } = detector;
    for (const draft of detector.detect({ run, latestStep, memory: run.detectors[reason], thresholds })) {
      if (clockCounts || draft.dueAt === undefined) drafts.push({ reason, ...draft });
    }
  }
  return drafts;
}

const findingOf = ({
  dueAt: _dueAt,
  hold: _hold,
  yieldsToSteps: _yields,
  outlivesRun: _outlives,
  ...finding
}: Draft): DetectedFinding => finding;

export function updateDetectorMemories(run: RunState, observation: Observation): void {
  for (const detector of DETECTORS) {
    if (!detector.remember) continue;
    const memory = detector.remember(run.detectors[detector.reason], observation, run);
    if (memory !== undefined) run.detectors[detector.reason] = memory;
    // `delete` is slow even where there is nothing to delete.
    else if (detector.reason in run.detectors) delete run.detectors[detector.reason];
  }
}

/**
 * The findings that should be open now. With `latestStep`, it also updates `run.stepFinding`. A timed finding counts
 * once a deadline at or after its time has been written into the log, so that the fold never reads a clock.
 */
export function detectFindings(
  run: RunState,
  latestStep?: StepContext,
  detectors: readonly Detector[] = DETECTORS,
): DetectedFinding[] {
  const drafts = askDetectors(run, latestStep, detectors);
  if (latestStep?.attempt) {
    const candidates = drafts.flatMap((draft) => (draft.hold ? { finding: findingOf(draft), hold: draft.hold } : []));
    run.stepFinding = chooseStepFinding(run.stepFinding, latestStep.attempt, candidates);
    noteStepFinding(run);
  }
  if (drafts.length === 0 && !run.stepFinding) return [];
  const others = new Map<string, DetectedFinding>();
  for (const draft of drafts) {
    if (draft.hold || (draft.dueAt ?? 0) > run.clock.sweptAt || (draft.yieldsToSteps && run.stepFinding)) continue;
    if (!run.finish || draft.outlivesRun || detectorOf(draft.reason).outlivesRun)
      others.set(causeKey(draft), findingOf(draft));
  }
  return [...(run.stepFinding && !run.finish ? [run.stepFinding.finding] : []), ...others.values()];
}

/** The next time at which the clock alone would change this run. */
export function nextDeadline(run: RunState): number | null {
  const times = [...askDetectors(run).map(({ dueAt }) => dueAt ?? 0), tracesEndAt(run) ?? 0];
  const ahead = times.filter((at) => at > run.clock.sweptAt);
  return ahead.length > 0 ? Math.ceil(Math.min(...ahead)) : null;
}
