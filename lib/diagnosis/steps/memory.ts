import type { Signal } from "../signal";
import type { Step } from "./step";

/** Plain, bounded JSON: it is stored with the run. */
export interface StepMemory {
  steps: number;
}

export const newStepMemory = (): StepMemory => ({ steps: 0 });

export function observeStep(memory: StepMemory, _step: Step): void {
  memory.steps += 1;
}

/** Something between steps: a person spoke, an iteration began, or a reported verdict passed or improved. */
export function observeBreak(_memory: StepMemory, _kind: "user" | "iteration" | "progress"): void {}

export function stepSignals(_memory: StepMemory): Signal[] {
  return [];
}
