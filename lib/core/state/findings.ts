import type { Finding, Reason } from "@/lib/protocol/runs";
import type { EventRef } from "../log";
import type { Attempt } from "../steps/attempt";

/**
 * What a detector sees wrong right now. The fold keeps one finding open for as long as one with the same reason,
 * cause and level keeps being detected, and clears it after that.
 */
export interface DetectedFinding {
  reason: Reason;
  /** Short, and stable while the problem is the same: a dismissal is keyed by it. */
  cause: string;
  level: Finding["level"];
  /** It was detected as `stuck`, and its project has turned the reason down to a warning. */
  turnedDown?: true;
  summary: string;
  quote?: string;
  lines?: Finding["lines"];
  advice: string;
  layer: Finding["layer"];
  suggestedSteer?: string;
  /** The nodes of the graph that it is about. */
  nodes?: string[];
  /** Event ids, oldest first. The fold keeps the last 12. */
  evidence: string[];
  /** Where the problem began. */
  since: EventRef;
}

/** A finding from when it was raised until it was cleared, at one level. Stored as `findings.record`. */
export interface RaisedFinding extends DetectedFinding {
  /** Unique in its run, and the same after a refold. */
  key: string;
  /** The position of the log entry that raised it. */
  position: number;
  looping: boolean;
  raised: FindingChange;
  cleared: FindingChange | null;
}

/** The entry that raised or cleared a finding. `by` is null unless an event did it. */
export interface FindingChange extends EventRef {
  by: string | null;
}

/** How long a finding that was detected in one step stays open over the steps that follow. */
export interface Hold {
  /** It ends at once if its `check` passes or fails less, its `call` gives anything new, or its `program` succeeds. */
  endsWith?: "check" | "call" | "program";
  /** It also ends after this many attempts that gave something new and went well. */
  patience: number;
}

/** The one finding from steps that a run has open. An agent in a loop trips several rules, but has one problem. */
export interface HeldFinding {
  finding: DetectedFinding;
  hold: Hold;
  /** The latest attempt in which a rule saw it. */
  shownBy: Attempt;
  /** Attempts since it last showed, and how many of those gave something new and went well. */
  absentFor: number;
  gained: number;
  /** The steps that it came from have been forgotten, so it ends with the next step or turn. */
  outdated?: true;
}

/** Identifies a finding among a run's dismissals and notices. Compare it whole; never parse it. */
export const causeKey = (finding: { reason: Reason; cause: string }) => `${finding.reason} ${finding.cause}`;

export function countsAsStuck(run: { dismissed: string[] }, finding: DetectedFinding): boolean {
  return finding.level === "stuck" && !run.dismissed.includes(causeKey(finding));
}

/** The open `stuck` findings that nobody dismissed. */
export const stuckFindings = (run: { open: RaisedFinding[]; dismissed: string[] }): RaisedFinding[] =>
  run.open.filter((finding) => countsAsStuck(run, finding));
