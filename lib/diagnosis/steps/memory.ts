import { cycling } from "../detectors/cycling";
import { editChurn } from "../detectors/edit-churn";
import { fruitless } from "../detectors/fruitless";
import { repeating } from "../detectors/repeating";
import { sameError } from "../detectors/same-error";
import { inARut, sameFailure } from "../detectors/same-failure";
import { sameReply } from "../detectors/same-reply";
import type { Signal } from "../signal";
import { remember, type Trace } from "./history";
import { advance, type OpenTrouble } from "./open-trouble";
import { isLeftBehind, type Ledger, newLedger, recordOutcome } from "./outcomes";
import type { Step } from "./step";
import { THRESHOLDS } from "./thresholds";
import type { Detector } from "./trouble";

/** The most specific first: where several see one trouble, the first names it. */
const DETECTORS: Detector[] = [sameFailure, inARut, repeating, sameError, editChurn, fruitless, cycling, sameReply];

/** Plain, bounded JSON: it is stored with the run. */
export interface StepMemory {
  recent: Trace[];
  ledger: Ledger;
  /** A person has spoken since the last step. */
  asked: boolean;
  open: OpenTrouble | null;
}

export const newStepMemory = (): StepMemory => ({ recent: [], ledger: newLedger(), asked: false, open: null });

export function observeStep(memory: StepMemory, step: Step, thresholds = THRESHOLDS): void {
  const trace = remember(memory.recent, step, memory.asked);
  const outcome = recordOutcome(memory.ledger, step, trace);
  const leftBehind = memory.ledger.outcomes.filter(isLeftBehind).map(({ key }) => key);
  // A new thought between two goes at the same thing does not make them different.
  const recent = memory.recent.filter((each) => !each.aside || each === trace);
  const scene = { step, trace, recent, outcome, rut: memory.ledger.rut, leftBehind, thresholds };
  memory.asked = false;
  memory.open = advance(
    memory.open,
    scene,
    DETECTORS.flatMap((detect) => detect(scene) ?? []),
  );
}

/**
 * Something between steps: a person spoke, an iteration began, or a reported verdict passed or improved.
 * Only progress wipes the slate, because a loop that prompts its agent afresh each time can be stuck all the same.
 */
export function observeBreak(memory: StepMemory, kind: "user" | "iteration" | "progress"): void {
  if (kind === "user") memory.asked = true;
  if (kind === "progress") Object.assign(memory, newStepMemory());
}

export function stepSignals(memory: StepMemory): Signal[] {
  return memory.open ? [memory.open.signal] : [];
}
