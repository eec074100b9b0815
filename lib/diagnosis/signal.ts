import type { Finding, Reason } from "@/lib/protocol/runs";

/** A point in a run: the event, its date, and what the run had cost by then. */
export interface Moment {
  id: string;
  at: number;
  costUsd: number | null;
}

/**
 * What a detector sees wrong right now. The fold keeps one finding open for as long as a signal with the same
 * reason, cause and level keeps coming, and clears it when the signal stops.
 */
export interface Signal {
  reason: Reason;
  /** Short and stable while the trouble is the same: a dismissal is keyed by it. */
  cause: string;
  level: Finding["level"];
  summary: string;
  quote?: string;
  advice: string;
  layer: Finding["layer"];
  suggestedSteer?: string;
  /** Event ids, oldest first. The fold keeps the last 12. */
  evidence: string[];
  /** Where the trouble began. */
  since: Moment;
}

/** A signal that holds from `due` on, by the server's clock, unless something happens first. 0 is at once. */
export interface TimedSignal {
  due: number;
  signal: () => Signal;
}
