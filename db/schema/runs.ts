import { sql } from "drizzle-orm";
import {
  type AnyPgColumn,
  bigserial,
  boolean,
  customType,
  doublePrecision,
  index,
  integer,
  primaryKey,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import type { RunSummary } from "@/lib/core/fold/summary";
import type { ChosenLimits, LimitStanding } from "@/lib/core/limits";
import type { LogEntry, ServerNote } from "@/lib/core/log";
import type { RaisedFinding } from "@/lib/core/state/findings";
import type { Meter } from "@/lib/core/state/meter";
import type { RunStanding, RunState } from "@/lib/core/state/run-state";
import type { TimeSpan } from "@/lib/core/state/time";
import type { RunLimits, Source } from "@/lib/protocol/events";
import type { Reason, RunStateName, Verdict } from "@/lib/protocol/runs";
import { ownerId, projects } from "./access";
import { id, json, loopwatch, moment } from "./base";

export interface LimitState {
  /** What people chose for this run. */
  chosen?: ChosenLimits;
  /** The same in the first release's form, where a limit that is absent does not apply. Read through `chosenFor`. */
  set?: { limits: RunLimits; overruled: RunLimits } | null;
  /** The last standing that was written into the log. */
  standing: LimitStanding | null;
  /** The run is paused until this request is decided. `raise` is null when it was paused for being stuck. */
  hold: { requestId: string; raise: RunLimits | null } | null;
  /** A person chose to stop it, so they are not asked again while the stop is on its way. */
  stopping: boolean;
  /** Why it must stay paused: for its own hold, for that of a run above it, or for its project's daily budget. */
  heldFor?: "limit" | "stuck" | "budget";
  /** Kept while it has a time limit. */
  meter?: Meter;
}

/** Only a run's lock gives the whole state: with `cached`, the rest is left out. See `runs/log/fold-cache.ts`. */
export type StoredFold = RunStanding & {
  cached?: { id: string; levels: RunState["progress"]["levels"] };
};

export const runs = loopwatch.table(
  "runs",
  {
    id: id(),
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    key: text().notNull(),
    parentId: uuid().references((): AnyPgColumn => runs.id, { onDelete: "set null" }),
    ownerId: ownerId(),
    /** The agent token that it began with. */
    tokenId: uuid(),
    createdAt: moment().notNull().defaultNow(),

    /** Numbers the log's entries under the run's row lock, since a sequence would not follow commit order. */
    arrivals: integer().notNull().default(0),
    /** The latest place in the log. The server's entries go after it, whatever the sender's clock says. */
    tailAt: doublePrecision().notNull().default(0),
    tailSeq: doublePrecision().notNull().default(0),

    fold: json<StoredFold>(),
    foldVersion: integer().notNull().default(0),
    /** The fold has not reached the end of the log. Readers see the last complete summary meanwhile. */
    behind: boolean().notNull().default(false),

    summary: json<RunSummary>(),
    summaryVersion: integer().notNull().default(0),
    state: text().$type<RunStateName>().notNull().default("idle"),
    /** False while the run has only imported events, or none: it then stays off the Now screen. */
    watched: boolean().notNull().default(false),
    /** The date of the latest activity, by which runs are listed. */
    activeAt: moment().notNull().defaultNow(),
    heardAt: moment(),
    deadlineAt: moment(),
    /** Since when its work has been ready for review. */
    readyAt: moment(),
    /** The stretch of time that has not ended, and so is not yet in `time_spans`. */
    openSpan: json<TimeSpan>(),
    /** Entries up to this arrival are in `run_words`. */
    indexedArrivals: integer().notNull().default(0),

    /** Of the sources in `spend`, the one that counts. */
    usageSource: text().$type<Source>(),
    /** It is a subagent, whose cost is part of the total that its parent reports. */
    billedToParent: boolean().notNull().default(false),

    /** Null while no limit has ever applied to the run. */
    limitState: json<LimitState>(),
    limitCheckAt: moment(),
  },
  (table) => [
    unique().on(table.projectId, table.key),
    index().on(table.activeAt, table.id),
    index().on(table.state, table.activeAt),
    index("runs_harness_index").on(sql`(summary ->> 'harness')`),
    index("runs_model_index").on(sql`(summary ->> 'model')`),
    index("runs_repo_index").on(sql`(summary ->> 'repo')`),
    index("runs_host_index").on(sql`(summary ->> 'host')`),
    index().on(table.ownerId).where(sql`owner_id is not null`),
    index().on(table.foldVersion),
    index().on(table.parentId).where(sql`parent_id is not null`),
    index().on(table.deadlineAt).where(sql`deadline_at is not null`),
    index().on(table.readyAt).where(sql`ready_at is not null`),
    index().on(table.limitCheckAt).where(sql`limit_check_at is not null`),
    index("runs_behind_index").on(table.id).where(sql`behind`),
  ],
);

export const runId = () =>
  uuid()
    .notNull()
    .references(() => runs.id, { onDelete: "cascade" });

/** The truth about a run. Everything else in this file is folded from it. */
export const runLog = loopwatch.table(
  "run_log",
  {
    runId: runId(),
    id: text().notNull(),
    /** Unix milliseconds with their fraction: events microseconds apart keep their order. */
    at: doublePrecision().notNull(),
    seq: doublePrecision().notNull(),
    n: integer().notNull(),
    receivedAt: doublePrecision().notNull(),
    /** How far behind the sender's clock was, as its call measured. Null if it did not say, or gave no usable date. */
    clockOffset: doublePrecision(),
    origin: text().$type<LogEntry["origin"]>().notNull(),
    type: text().notNull(),
    supersedeKey: text(),
    superseded: boolean().notNull().default(false),
    body: json<LogEntry["body"]>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.id] }),
    index().on(table.runId, table.at, table.seq, table.n),
    // Finds the few effects, messages or decisions of a long run without reading its steps.
    index("run_log_landmarks_index")
      .on(table.runId, table.type)
      .where(sql`type not in ('tool.started', 'tool.finished', 'usage', 'heartbeat')`),
    index("run_log_reviews_index").on(table.receivedAt).where(sql`type = 'review.recorded'`),
    index().on(table.runId, table.supersedeKey).where(sql`supersede_key is not null and not superseded`),
  ],
);

/**
 * Server entries on their way into a log. Writing here takes no lock on the run, not even a foreign key's, so a
 * decision never waits for ingest. Whoever locks the run next moves them.
 */
export const logQueue = loopwatch.table(
  "log_queue",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: uuid().notNull(),
    /** Null: after everything that is in the log. */
    at: doublePrecision(),
    receivedAt: doublePrecision().notNull(),
    note: json<ServerNote>().notNull(),
  },
  (table) => [index().on(table.runId)],
);

/** The fold's state after the entry at this place, for a late event to refold from. */
export const checkpoints = loopwatch.table(
  "checkpoints",
  {
    runId: runId(),
    position: integer().notNull(),
    at: doublePrecision().notNull(),
    seq: doublePrecision().notNull(),
    n: integer().notNull(),
    state: json<RunState>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.position] })],
);

export const findings = loopwatch.table(
  "findings",
  {
    id: uuid().primaryKey(),
    runId: runId(),
    position: integer().notNull(),
    reason: text().$type<Reason>().notNull(),
    cause: text().notNull(),
    open: boolean().notNull(),
    record: json<RaisedFinding>().notNull(),
  },
  (table) => [index().on(table.runId, table.position), index().on(table.reason, table.runId)],
);

export const dismissals = loopwatch.table(
  "dismissals",
  {
    runId: runId(),
    reason: text().$type<Reason>().notNull(),
    cause: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.reason, table.cause] })],
);

export const verdicts = loopwatch.table(
  "verdicts",
  {
    runId: runId(),
    position: integer().notNull(),
    at: moment().notNull(),
    verdict: json<Verdict>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.position] }), index().on(table.at)],
);

export const timeSpans = loopwatch.table(
  "time_spans",
  {
    runId: runId(),
    position: integer().notNull(),
    startedAt: moment().notNull(),
    endedAt: moment().notNull(),
    part: text().$type<TimeSpan["part"]>().notNull(),
    cause: text().$type<TimeSpan["cause"]>(),
    requestId: uuid(),
  },
  (table) => [index().on(table.runId, table.position), index().on(table.endedAt)],
);

/** The search index: a row for each stretch of a run's log, with its distinct words. */
export const runWords = loopwatch.table(
  "run_words",
  { runId: runId(), words: customType<{ data: string }>({ dataType: () => "tsvector" })().notNull() },
  (table) => [index().on(table.runId), index().using("gin", table.words)],
);
