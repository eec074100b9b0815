import type { Reason, Verdict } from "@/lib/protocol/runs";
import type { EventRef, LogEntry } from "../log";
import type { DetectedFinding, Hold } from "../state/findings";
import type { Handover } from "../state/graph";
import type { RunState } from "../state/run-state";
import type { StepContext } from "../steps/memory";

/** A finding as its detector gives it. The fold adds the reason. */
export interface FindingDraft extends Omit<DetectedFinding, "reason"> {
  /** It counts only in a live, unfinished run, and only from this time on, by the server's clock. 0 is at once. */
  dueAt?: number;
  /** It was seen in the latest step, and stays open on these terms without being detected again. */
  hold?: Hold;
  /** It is left out while a finding from steps is open, which tells of the same problem. */
  yieldsToSteps?: boolean;
  /** It stays open once the run has finished, though its detector's other findings do not. */
  outlivesRun?: boolean;
}

/** What the fold made of one entry of the log. */
export interface Observation {
  entry: LogEntry;
  ref: EventRef;
  step?: StepContext;
  verdict?: Verdict | null;
  /** The entry is a reported verdict that verified the run, whether or not it came marked as wrong. */
  verified?: boolean;
  handover?: Handover;
}

type AnyThresholds = Record<string, number> | undefined;

export interface DetectorInput<Memory = unknown, Thresholds = AnyThresholds> {
  /** The state after the latest entry. A detector never changes it. */
  run: RunState;
  /** Set if that entry was a finished tool call. */
  latestStep: StepContext | undefined;
  memory: Memory | undefined;
  thresholds: Thresholds;
}

/** All that there is to know about one reason for a finding. */
export interface Detector<R extends Reason = Reason, Memory = unknown, Thresholds = AnyThresholds> {
  reason: R;
  /** A few words, for filters. */
  label: string;
  /** The agent is busy and gets nowhere. Such time counts as looping, and the agent is not sent back to work. */
  looping: boolean;
  /** It doubts the result, so it stays open once the run has finished. */
  outlivesRun?: true;
  /** The run may be dead. Its time counts as unknown, until it or one of its descendants is heard. */
  presumedDead?: true;
  /** Nothing is heard from the run, so it cannot be paused or stopped. Such runs on one host are announced together. */
  unreachable?: true;
  /** In a live run the server asks a person what to do, and that request is the only notice. */
  opensRequest?: true;
  /** The counts that `detect` is handed, so that the evaluation can try other values. */
  thresholds?: Thresholds;
  /** Gives the detector's own memory after an entry: plain, bounded JSON, which is stored with the run. */
  remember?(memory: Memory | undefined, observation: Observation, run: RunState): Memory | undefined;
  /** What is wrong right now. Asked after every entry. Of several findings with one cause, the last counts. */
  detect(input: DetectorInput<Memory, Thresholds>): FindingDraft[];
}

/** Infers the types of the reason, the memory and the thresholds. */
export const defineDetector = <R extends Reason, Memory = unknown, Thresholds = AnyThresholds>(
  detector: Detector<R, Memory, Thresholds>,
) => detector;
