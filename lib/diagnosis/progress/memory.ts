import type { EventOf, Outcome } from "@/lib/protocol/events";
import type { Progress, Verdict } from "@/lib/protocol/runs";
import type { Moment, Signal } from "../signal";
import type { Step } from "../steps/step";

/** Plain, bounded JSON: it is stored with the run. */
export interface ProgressMemory {
  rounds: number;
}

/** Who does the work, to tell whether a judge is the maker. */
export interface Maker {
  harness?: string;
  model?: string;
}

export const newProgressMemory = (): ProgressMemory => ({ rounds: 0 });

export function observeVerdict(
  memory: ProgressMemory,
  event: EventOf<"verdict">,
  moment: Moment,
  _maker: Maker,
): Verdict {
  memory.rounds += 1;
  return {
    id: moment.id,
    at: new Date(moment.at).toISOString(),
    round: memory.rounds,
    ok: event.ok,
    checks: [],
    failures: [],
    judge: event.judge ?? null,
    derived: false,
    byMaker: false,
    node: event.node ?? null,
    subject: event.subject ?? null,
    commit: event.commit ?? null,
    level: event.level ?? null,
    evidence: event.evidence ?? [],
  };
}

/** Gives a verdict when the step ran a check. The fold calls `observeEdit` first if the step edited. */
export function observeCheckStep(_memory: ProgressMemory, _step: Step): Verdict | null {
  return null;
}

export function observeMetric(_memory: ProgressMemory, _event: EventOf<"metric">, _moment: Moment): void {}

/** The run, or one of its descendants, changed the work. */
export function observeEdit(_memory: ProgressMemory, _moment: Moment): void {}

/** The run finished, or with null, was reopened. */
export function observeFinish(_memory: ProgressMemory, _outcome: Outcome | null, _moment: Moment): void {}

export function verdictSignals(_memory: ProgressMemory): Signal[] {
  return [];
}

export function progressOf(_memory: ProgressMemory): Progress {
  return { trend: "unknown", summary: "No checks, so progress is unknown", series: [], seriesLabel: null };
}

export function verificationOf(_memory: ProgressMemory): { verified: boolean; verification: string } {
  return { verified: false, verification: "No checks were reported" };
}

export function progressBlindSpots(_memory: ProgressMemory): string[] {
  return [];
}
