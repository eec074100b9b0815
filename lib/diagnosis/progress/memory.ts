import type { EventOf, Outcome } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { brokenEnvironment } from "../detectors/broken-environment";
import { checkBypassed } from "../detectors/check-bypassed";
import { emptyPass } from "../detectors/empty-pass";
import { noProgress } from "../detectors/no-progress";
import { testsDropped } from "../detectors/tests-dropped";
import { unverifiedClaim } from "../detectors/unverified-claim";
import type { Moment, Signal } from "../signal";
import { type Maker, observeVerdict as takeVerdict } from "./observe-verdict";
import type { ProgressMemory } from "./state";
import { isVerified } from "./verification";

export { observeMetric } from "./metrics";
export { observeCheckStep } from "./observe-step";
export { progressOf } from "./progress-of";
export { progressBlindSpots, verificationOf } from "./verification";
export type { Maker, ProgressMemory };

export const newProgressMemory = (): ProgressMemory => ({
  verdicts: 0,
  steps: 0,
  edits: 0,
  lastEdit: null,
  reported: [],
  derived: [],
  shelf: [],
  lost: { unsound: false, edits: null, agentFailure: false },
  judgedByMaker: false,
  falseStarts: 0,
  metrics: [],
  missedTargets: [],
  bypass: null,
  claim: null,
});

export function observeVerdict(
  memory: ProgressMemory,
  event: EventOf<"verdict">,
  moment: Moment,
  maker: Maker,
): Verdict {
  const verdict = takeVerdict(memory, event, moment, maker);
  // Work that went around its checks is made good by passing them.
  if (memory.bypass && isVerified(memory)) memory.bypass = null;
  return verdict;
}

/** The run, or one of its descendants, changed the work. */
export function observeEdit(memory: ProgressMemory, moment: Moment): void {
  memory.edits += 1;
  memory.lastEdit = moment;
}

/** The run finished, or with null, was reopened. */
export function observeFinish(memory: ProgressMemory, outcome: Outcome | null, moment: Moment): void {
  memory.claim = outcome === "succeeded" ? moment : null;
}

const DETECTORS = [noProgress, emptyPass, testsDropped, brokenEnvironment, unverifiedClaim, checkBypassed];

export function verdictSignals(memory: ProgressMemory): Signal[] {
  const signals = DETECTORS.flatMap((detect) => detect(memory));
  return [...new Map(signals.map((signal) => [`${signal.reason} ${signal.cause}`, signal])).values()];
}
