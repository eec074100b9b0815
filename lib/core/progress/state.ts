// The ledger has two parts. `reported` holds verdicts, which alone can verify a run. `derived` holds what the agent and
// its subagents were seen to run (see `agent/`). Both are tracks of checks, and share rounds and trends.

import type { Missing } from "@/lib/core/checks/missing";
import type { CheckKind } from "@/lib/core/checks/shared/reading";
import type { CheckScope, EventRef } from "@/lib/core/log";
import type { Progress } from "@/lib/protocol/runs";
import type { Backlog } from "./backlog";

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
  /** Equal for equal sets of failures, and 0 for none. Hashes add up to the hash of their union. */
  hash: number;
  quote: string | null;
  missing: Missing | null;
  /** Stands for a verdict that named no check. */
  unnamed: boolean;
  /** Its runner says that tests failed, and then passed on a retry. */
  retried?: true;
}

export interface Flakiness {
  /** How often the result changed with no change to the work, and how many results have come since. */
  flips: number;
  steady: number;
  certain: boolean;
  since: EventRef;
  latest: string;
  test: string | null;
}

export type Headline = Omit<Progress, "status">;

/** The latest result of a check. */
export interface Check extends Result {
  ref: EventRef;
  /** How many edits the run had made by then. */
  edits: number;
  /** The snapshot that it judged. */
  tree?: string;
  /** Equal for two results of the same work. Absent where that cannot be known. */
  work?: string;
  flakiness?: Flakiness;
  /** Its own count of failures since its track last passed: where it started from, and the fewest. */
  course?: { from: number; best: number };
  /** Set if its level of proof is below the project's minimum: that level, or "" for none. */
  weakLevel?: string;
  /** How many tests it had in its first result that counted them. */
  firstTotal?: number;
  /** Its track's round. */
  round: number;
  judge: string | null;
  /** It has come in a `checks` list, so it is more than the name of one failure. */
  listed: boolean;
  /** How many tests a pass has to run. */
  expected: number | null;
  /** Set while it passes with fewer: the verdict that it is compared with. */
  droppedAfter: string | null;
  /** Set while it runs fewer: tests that failed, and may have been left out since. */
  unseen?: string[];
  /** A reviewer marked the pass that it came from as wrong. */
  wrong?: true;
  /** An edit or a failure that is dated before it may have followed it. */
  overtaken?: true;
}

/** All that fails in a track, after each check has had one go. */
export interface Round {
  id: string;
  failures: number;
  hash: number;
  /** A compile error hides whatever else would fail. */
  masked: boolean;
  /** Against the round before. `revealed`: failures came to light that were hidden, not caused. */
  move: "first" | "better" | "worse" | "same" | "sideways" | "revealed";
}

/** What outlasts the few rounds that a track keeps. */
export interface RoundStats {
  /** Rounds in a row with the same failures. */
  same: { rounds: number; since: EventRef };
  /** Rounds from the best one on, that one included. */
  stall: { rounds: number; since: EventRef; hash: number };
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
  stats: RoundStats | null;
  /** From before the latest round, which is worked out again as more of its checks report. */
  statsBefore: RoundStats | null;
  /** The run's count of verdicts when this track last had one. */
  lastVerdict: number;
}

export interface AgentTrack extends Track {
  scope: CheckScope;
  /** The child run that ran it last, if one did. */
  from?: string;
  /** The run's count of steps when it was last run. */
  lastStep: number;
  /** When it was last run, or lapsed. */
  updated: EventRef;
  /** It failed, but later evidence no longer supports that. */
  lapsed?: true;
  /** How long the agent has been running it without a gain. */
  stalledMs: number;
}

/** A check that no longer fits in the memory, cut down to what is needed to tell that the run is not verified. */
export interface EvictedCheck {
  track: string;
  check: string;
  failures: number;
  hash: number;
  validPass: boolean;
  edits: number;
  tree?: string;
  weakLevel?: string;
  expected: number | null;
}

export interface Metric {
  name: string;
  target: number | null;
  better: "higher" | "lower" | null;
  /** The latest values, oldest first. */
  values: number[];
  best: { value: number; ref: EventRef; atVerdict: number };
  sinceBest: number;
  lastId: string;
}

/** Levels of proof, weakest first, and the least that verifies. */
export interface Levels {
  ranked: string[];
  minimum: string;
}

/** Plain, bounded JSON: it is stored with the run. Lists are ordered oldest first. */
export interface ProgressMemory {
  /** What the sender has said of older events that it has yet to send. */
  backlog?: Backlog;
  verdicts: number;
  /** The latest round: its number, what its verdicts have in common, and digests of its checks' names. */
  round: { number: number; of: string; checks: string[] };
  steps: number;
  /** Steps other than checks, reads and edits. Any of them may have changed the environment. */
  otherCommands: number;
  /** The agent started a check whose result was not seen. */
  triedChecks?: boolean;
  /** The last such check that wrote its output to a file. */
  unread?: { name: string; scope: CheckScope; log: string };
  edits: number;
  lastEdit: EventRef | null;
  /** The latest snapshot, how many edits had been seen by then, and the trees before it. */
  snapshot?: { tree: string; ref: EventRef; edits: number; earlier: string[] };
  /** Checks are running: since when, on which tree, and after how many edits. */
  checking?: { since: number; tree?: string; edits: number };
  /** The project's setting, which the server puts here before it folds. */
  levels?: Levels;
  /** Calls that set out to edit since the last reported verdict, and have not said how they ended. */
  editing?: string[];
  reported: Track[];
  derived: AgentTrack[];
  evicted: EvictedCheck[];
  /** Of all that was forgotten: whether any was no valid pass, the fewest edits that it saw, and whether a step had failed. */
  lost: { notPassed: boolean; edits: number | null; agentFailure: boolean; tree?: string };
  /** The latest reported verdict was judged by the one who did the work. */
  judgedByMaker: boolean;
  /** The agent's own checks in a row that could not start. */
  failedStarts: number;
  metrics: Metric[];
  /** Digests of the metrics that were forgotten while short of their targets. */
  missedTargets: string[];
  /** Set while the run stands finished as succeeded. */
  claim: EventRef | null;
}

export const newTrack = (subject: string | null): Track => ({
  subject,
  checks: [],
  rounds: [],
  roundCount: 0,
  stats: null,
  statsBefore: null,
  lastVerdict: 0,
});

/** It passed, and the pass means something. */
export const isValidPass = (check: Check) => check.ok && !check.empty && check.droppedAfter === null && !check.wrong;

/** Tests passed by the exit code alone, so there may have been none. */
export const isUncounted = ({ ok, kind, passed, empty, waived }: Result) =>
  ok && kind === "tests" && passed === null && !empty && !waived;

export const failingChecks = (track: Track) => track.checks.filter((check) => !check.ok);

export const allTracks = (memory: ProgressMemory): Track[] => [...memory.reported, ...memory.derived];

/** It could not start, so it says nothing of the work. A missing module may be one that the agent has yet to write. */
export const neverRan = ({ checks: [check], scope }: AgentTrack) =>
  Boolean(check?.missing && (!check.missing.isDependency || check.missing.name === scope.runner));

export const isFailing = (track: AgentTrack) => track.checks[0]?.ok === false && !track.lapsed && !neverRan(track);
