import type { Missing } from "@/lib/checks/missing";
import type { CheckKind } from "@/lib/checks/reading";
import type { Moment } from "../signal";

/** One result of one check. */
export interface Result {
  name: string;
  kind: CheckKind;
  ok: boolean;
  /** It passed without checking anything. */
  empty: boolean;
  /** It checked nothing, and its sender allows that. Then it is not `empty`. */
  waived?: true;
  passed: number | null;
  skipped: number | null;
  /** How many tests ran, if all of them could. */
  ran: number | null;
  /** At least 1 for a check that failed. */
  failures: number;
  /** `failures` is a real count, not the 1 that stands for "it failed". */
  counted: boolean;
  /** Only the end of the output was seen and it gives no total, so there may be more failures. */
  cut: boolean;
  /** It failed to compile or load, so more failures may lie behind these. */
  blocked: boolean;
  failing: string[];
  /** `failing` names every failure. */
  complete: boolean;
  /** Equal for equal sets of failures, and 0 for none. Prints add up to the print of their union. */
  print: number;
  quote: string | null;
  missing: Missing | null;
  /** Stands for a verdict that named no check. */
  unnamed: boolean;
}

/** The latest result of a check. */
export interface Check extends Result {
  moment: Moment;
  /** How many edits the run had made by then. */
  edits: number;
  /** Its track's round. */
  round: number;
  judge: string | null;
  /** It has come in a `checks` list, so it is more than the name of one failure. */
  listed: boolean;
  /** How many tests a pass has to run. */
  expected: number | null;
  /** Set while it passes with fewer: the verdict that it is compared with. */
  droppedAfter: string | null;
  /** A reviewer marked the pass that it came from as wrong. */
  wrong?: true;
}

/** All that fails in a track, after each check has had one go. */
export interface Round {
  id: string;
  failures: number;
  print: number;
  /** A compile error hides whatever else would fail. */
  masked: boolean;
  /** Against the round before. `revealed`: failures came to light that were hidden, not caused. */
  move: "first" | "better" | "worse" | "same" | "sideways" | "revealed";
}

/** What outlasts the few rounds that a track keeps. */
export interface Standing {
  /** Rounds in a row with the same failures. */
  same: { rounds: number; since: Moment };
  /** Rounds from the best one on, that one included. */
  stall: { rounds: number; since: Moment; print: number };
  /** Where the count started from, since the last pass. */
  from: number;
  /** Fewest failures since the last pass, with and without a compile error. */
  best: number | null;
  bestMasked: number | null;
  /** Most tests passing since the last pass. */
  mostPassed: number;
}

/** Verdicts that judge the same thing: one subject, or one command that the agent runs itself. */
export interface Track {
  subject: string | null;
  checks: Check[];
  rounds: Round[];
  roundCount: number;
  standing: Standing | null;
  /** From before the latest round, which is worked out again as more of its checks report. */
  standingBefore: Standing | null;
  /** The run's count of verdicts when this track last had one. */
  lastVerdict: number;
}

/** What a command that runs a check covers. */
export interface Scope {
  runner: string;
  /** Where the command line went first with `cd`, if it did. */
  folder: string | null;
  /** Files, folders or tests. None means all. */
  targets: string[];
  /** Options that may narrow it further. */
  filters: string[];
}

export interface AgentTrack extends Track {
  scope: Scope;
  /** The tool that its output came from, such as Vitest behind `npm test`. */
  tool: string | null;
  /** The run's count of steps when the agent last ran it. */
  lastStep: number;
  /** The runner that the agent called is not installed, and it has not tried often enough to show that it needs it. */
  guessed?: boolean;
}

/** A check that no longer fits in the memory, cut down to what keeps a run from looking green. */
export interface Shelved {
  track: string;
  check: string;
  failures: number;
  print: number;
  sound: boolean;
  edits: number;
  expected: number | null;
}

export interface Metric {
  name: string;
  target: number | null;
  better: "higher" | "lower" | null;
  /** The latest values, oldest first. */
  values: number[];
  best: { value: number; moment: Moment; atVerdict: number };
  sinceBest: number;
  lastId: string;
}

/** Plain, bounded JSON: it is stored with the run. Lists are ordered oldest first. */
export interface ProgressMemory {
  verdicts: number;
  steps: number;
  edits: number;
  lastEdit: Moment | null;
  /** Calls that set out to edit since the last reported verdict, and have not said how they ended. */
  editing?: string[];
  reported: Track[];
  derived: AgentTrack[];
  shelf: Shelved[];
  /** Of all that was forgotten: whether any was unsound, the fewest edits that it saw, and whether a step had failed. */
  lost: { unsound: boolean; edits: number | null; agentFailure: boolean };
  /** The latest reported verdict was judged by the one who did the work. */
  judgedByMaker: boolean;
  /** The agent's own checks in a row that could not start. */
  falseStarts: number;
  metrics: Metric[];
  /** Digests of the metrics that were forgotten while short of their targets. */
  missedTargets: string[];
  bypass: { command: string; skips: string; moment: Moment } | null;
  /** Set while the run stands finished as succeeded. */
  claim: Moment | null;
}

export const newTrack = (subject: string | null): Track => ({
  subject,
  checks: [],
  rounds: [],
  roundCount: 0,
  standing: null,
  standingBefore: null,
  lastVerdict: 0,
});

/** It passed, and the pass means something. */
export const isSound = (check: Check) => check.ok && !check.empty && check.droppedAfter === null && !check.wrong;

export const failingChecks = (track: Track) => track.checks.filter((check) => !check.ok);

export const allTracks = (memory: ProgressMemory): Track[] => [...memory.reported, ...memory.derived];
