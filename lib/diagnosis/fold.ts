import type { Reason, Verdict } from "@/lib/protocol/runs";
import { timeUseUntil } from "./activity";
import { clockSignals } from "./clock";
import { bouncing } from "./detectors/bouncing";
import { type FindingRecord, type Mark, reconcile } from "./findings";
import { foldEvent, PASSIVE_TYPES } from "./fold-event";
import { foldNote } from "./fold-note";
import type { LogEntry, NoteEntry } from "./log";
import { progressOf, verdictSignals } from "./progress/memory";
import type { Signal } from "./signal";
import type { RunState } from "./state";
import type { Step } from "./steps/step";
import { bookTime, type TimeSpan } from "./time";
import { usageOf } from "./usage";

/** Doubts about a result still matter once the run has ended. Being stuck does not. */
const OUTLIVES_THE_RUN: ReadonlySet<Reason> = new Set<Reason>([
  "empty_pass",
  "tests_dropped",
  "unverified_claim",
  "broken_environment",
  "check_bypassed",
]);

/** History that leaves the bounded state, to be stored as rows. */
export interface Emitted {
  step: Step | null;
  verdict: Verdict | null;
  spans: TimeSpan[];
  cleared: FindingRecord[];
}

function signalsOf(run: RunState): Signal[] {
  const { steps, verdicts, limits } = run.signals;
  // A step finding already tells of the failure that the agent's own checks keep showing.
  const toldBySteps = (signal: Signal) =>
    steps.length > 0 && signal.reason === "no_progress" && signal.level === "warning";
  const bounces = bouncing(run.graph.bounce).filter(() => progressOf(run.progress).trend !== "converging");
  const all = [
    ...steps,
    ...verdicts.filter((signal) => !toldBySteps(signal)),
    ...bounces,
    ...limits,
    ...clockSignals(run),
  ];
  return run.finish ? all.filter((signal) => OUTLIVES_THE_RUN.has(signal.reason)) : all;
}

/** Whether the entry says something about how the time up to it was spent. */
function marksTime(run: RunState, entry: LogEntry): boolean {
  if (entry.origin === "event") {
    return !run.finish || !(PASSIVE_TYPES.has(entry.body.type) || entry.body.type === "run.finished");
  }
  const note = entry.body;
  if (note.type === "request.opened") return note.blocking;
  if (run.finish) return false;
  // A dead run ends at its last sign of life. One that waited for a person did so until they closed it.
  if (note.type === "run.closed") return timeUseUntil(run, entry.at).part === "waitingMs";
  return note.type === "request.closed" ? note.blocking : note.type === "directive.applied";
}

/**
 * Spooled events are dated before a deadline that fired while they were on their way. The alarm did ring, so it
 * stays in the history: raised by the clock, and cleared by the event that was heard since.
 */
function replayAlarm(run: RunState, entry: NoteEntry, mark: Mark): FindingRecord[] {
  const heard = run.clock.lastHeard;
  if (entry.body.type !== "clock" || !heard || heard.at <= entry.receivedAt) return [];
  const then = { ...run, clock: { ...run.clock, quietFrom: entry.body.quietFrom } };
  return [
    ...reconcile(run, signalsOf(then), mark),
    ...reconcile(run, signalsOf(run), { ...mark, by: heard.id, at: heard.at }),
  ];
}

/** Folds the next entry of a run's log into its state, in place. Depends on nothing but the two. */
export function fold(run: RunState, entry: LogEntry): Emitted {
  run.position += 1;
  run.place = { at: entry.at, seq: entry.seq, n: entry.n };
  if (marksTime(run, entry)) {
    run.startedAt ??= entry.at;
    bookTime(run.time, entry.at, timeUseUntil(run, entry.at));
  }

  const moment = { id: entry.id, at: entry.at, costUsd: usageOf(run.usage).costUsd };
  const mark = { by: entry.origin === "event" ? entry.id : null, ...moment };
  if (entry.origin === "server") foldNote(run, entry, moment);
  const { step = null, verdict = null } = entry.origin === "event" ? foldEvent(run, entry, moment) : {};
  run.signals.verdicts = verdictSignals(run.progress);

  const replayed = entry.origin === "server" ? replayAlarm(run, entry, mark) : [];
  const cleared = [...replayed, ...reconcile(run, signalsOf(run), mark)];
  return { step, verdict, cleared, spans: run.time.ended.splice(0) };
}
