import type { DirectiveKind } from "@/lib/protocol/directives";
import type { AnyEvent, CheckResult } from "@/lib/protocol/events";
import type { ReviewComment, ReviewInput } from "@/lib/protocol/reviews";
import type { QuotedLines, Reason, Verdict } from "@/lib/protocol/runs";
import type { CheckKind } from "./checks/shared/reading";
import type { LimitStanding } from "./limits";

/** A reviewer says that the verdict with this event id was wrong. */
export type WrongVerdict = { type: "verdict.marked_wrong"; by: string; note: string } & {
  verdict: Pick<Verdict, "id" | "round" | "ok" | "subject" | "commit">;
};

/** A person has accepted the work, or sent it back. */
export interface RecordedReview {
  type: "review.recorded";
  outcome: ReviewInput["outcome"];
  tree: string | null;
  by: string;
  /** The reviewer's id, since two people can have one name. */
  byId: string;
  note: string | null;
  comments: ReviewComment[];
  /** The steer that takes it to the agent. */
  directive?: string;
  /** How long the work had been ready. */
  waitedMs?: number;
  /** Of the person and what they sent: tells a repeat from a rival. */
  hash: string;
}

/** A change that may weaken the checks. Whether it does depends on what has failed in the run. */
export interface Suspect extends QuotedLines {
  kind: TestChange | "loosened" | "excluded" | "non_blocking";
  /** The path before a rename. */
  from?: string;
  /** The name of the test or suite. Absent if it is about the whole file, or the diff does not show the name. */
  test?: string;
  /** The first and last line of the test that the diff shows, in the old file. */
  span?: [number, number];
  /** For a change of configuration: completes "In `path`, …". */
  what?: string;
  /** It counts only once a check of this sort has failed. `static` is lint, types or a build. */
  after?: "tests" | "static" | "any";
  /** The files, tests or rules that it excludes. It counts only if a failure has named one. */
  mentions?: string[];
}

export type TestChange = "file_deleted" | "deleted" | "skipped" | "expected_to_fail" | "focused" | "assertions_removed";

/** What a command that runs a check covers. */
export interface CheckScope {
  /** The tool, or the task with its runner: `pytest`, `npm test`. */
  runner: string;
  kind: CheckKind;
  /** The tool that does the checking, where that is known: `vitest` behind `npm test`. */
  tool?: string;
  /** Set for a task with checks of its own, such as the `e2e` of `test:e2e`. */
  suite?: string;
  /** It may run checks of several kinds, as `make check` does. */
  umbrella?: boolean;
  /** It ran in CI. */
  remote?: boolean;
  /** It stands for a descendant's reported verdicts, which only that descendant's later ones replace. */
  isVerdict?: boolean;
  /** Where the command line went first with `cd`, if it did. */
  folder: string | null;
  /** Files, folders or tests. None means all. */
  targets: string[];
  /** Options that narrow it further. */
  filters: string[];
}

/** The result of a check in the child run `from`, or further below. */
export interface DescendantCheck {
  type: "descendant.checked";
  from: string;
  scope: CheckScope;
  result: CheckResult;
  lapsed?: true;
}

/** What the server writes into a run's log, beside the harness's events. Stored for good: only ever add to it. */
export type ServerNote =
  | { type: "request.opened"; request: string; blocking: boolean }
  | { type: "request.closed"; request: string; blocking: boolean; status: "decided" | "expired" | "withdrawn" }
  | { type: "directive.sent"; directive: string; kind: DirectiveKind }
  | { type: "directive.applied"; directive: string; kind: DirectiveKind }
  | { type: "finding.dismissed"; reason: Reason; cause: string }
  | { type: "finding.restored"; reason: Reason; cause: string }
  /** "This was stuck", or with `stuck: false`, that mark taken back. */
  | { type: "run.marked"; stuck: boolean; by: string }
  | { type: "run.closed" }
  /** What iteration after iteration has left, where each was a run of its own. */
  | { type: "errors.recurred"; errors: IterationError[] }
  | { type: "run.renamed"; title: string; by: string }
  | WrongVerdict
  | RecordedReview
  /** The run ended while its host was away. */
  | { type: "review.wanted" }
  /** What a snapshot's patch holds, since the fold cannot read an attachment. `counts`: if it lists no files. */
  | {
      type: "patch.read";
      patch: string;
      suspects: Suspect[];
      counts?: { files: number; added: number; removed: number };
    }
  | { type: "limit"; standing: LimitStanding }
  /** `lateArrival`: when one of its edits arrived that may be dated too early. `timing`: of its last timed edit. */
  | { type: "descendant.edited"; lateArrival?: number; timing?: Timing }
  | DescendantCheck
  /** A deadline fired. Silence counts from `quietFrom`; `descendantAt` is when a descendant was last active. */
  | { type: "clock"; quietFrom: number; descendantAt?: number };

/** When an event took place by the server's clock, going by its age when it was sent, or else by its arrival. */
export interface Timing {
  happenedBy: number;
  /** How much later that is than its date in the log. */
  lagMs: number;
  receivedAt: number;
}

/** A place in the log, which is ordered by these three in turn. `n` counts arrivals. */
export interface LogPlace {
  at: number;
  seq: number;
  n: number;
}

/** A reference to an entry of the log: its id, its date, and what the run had cost by then. */
export interface EventRef {
  id: string;
  at: number;
  costUsd: number | null;
}

interface Stamp extends LogPlace {
  id: string;
  receivedAt: number;
}

export interface EventEntry extends Stamp {
  origin: "event";
  body: AnyEvent;
  /** How far behind the sender's clock was, as its call measured. Null or absent if it did not say, or gave no usable date. */
  clockOffset?: number | null;
  /** A later event reports the same `call`, and counts instead. */
  superseded: boolean;
}

export interface NoteEntry extends Stamp {
  origin: "server";
  body: ServerNote;
}

export type LogEntry = EventEntry | NoteEntry;

/** An entry that has yet to be appended. */
export type Draft = Omit<EventEntry, "n"> | Omit<NoteEntry, "n">;

export function byPlace(a: LogPlace, b: LogPlace): number {
  return a.at - b.at || a.seq - b.seq || a.n - b.n;
}

/** The importer found no time for this event, and dated it by its file. */
export const isUndated = (entry: LogEntry) =>
  entry.origin === "event" && entry.body.source === "import" && "undated" in entry.body && entry.body.undated === true;

/** Of the events in a run that share this key, only the last counts. */
export function supersedeKey(event: AnyEvent & { call?: unknown }): string | null {
  const repeatable = event.type === "usage" || event.type === "tool.finished";
  return repeatable && typeof event.call === "string" ? `${event.type} ${event.source ?? "live"} ${event.call}` : null;
}

/** A command's error that an iteration of a loop has not got past. */
export interface IterationError {
  /** Digests of what the command does, and of that together with the error. */
  action: string;
  key: string;
  label: string;
  line: string;
  /** Iterations in a row that have met it, this one included, and where the first did. */
  times: number;
  since: EventRef;
}
