import type { IterationError } from "@/lib/core/log";
import { clip } from "@/lib/text/format";
import { digest } from "./fingerprint";
import type { Step } from "./step";

const KEPT = 4;

/** An iteration may do much else, so these outlast the memory of attempts. */
export interface IterationErrors {
  current: IterationError[];
  previous: IterationError[];
  /** From iterations that were runs of their own, as the server counted them. */
  ofRuns?: IterationError[];
}

export const newIterationErrors = (): IterationErrors => ({ current: [], previous: [] });

/** Counts an error on from the iteration before, if that met it too. */
export function following(previous: IterationError[], error: IterationError): IterationError {
  const before = previous.find(({ key }) => key === error.key);
  return before ? { ...error, times: before.times + 1, since: before.since } : error;
}

export function noteIterationStep(errors: IterationErrors, step: Step): void {
  if (step.kind !== "run" || step.status !== null) return;
  const action = digest(step.action);
  const others = (error: IterationError) => error.action !== action;
  errors.current = errors.current.filter(others);
  const { failure } = step;
  if (!failure) errors.previous = errors.previous.filter(others);
  // A check that counts its failures is followed as a check.
  if (!failure?.line || failure.count !== null) return;
  const key = digest(action + failure.key);
  const error = { action, key, label: clip(step.label, 80), line: failure.line, times: 1, since: step.ref };
  const all = [following(errors.previous, error), ...errors.current];
  errors.current = all.sort((a, b) => b.times - a.times).slice(0, KEPT);
}

export function endIteration(errors: IterationErrors): void {
  [errors.previous, errors.current] = [errors.current, []];
}

/** Iterations in a row that make an error worth a warning. */
export const RECURS_AT = 3;
