import type { FindingChange, RaisedFinding } from "@/lib/core/state/findings";
import type { EventOf } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { isUndated, type LogEntry, type NoteEntry } from "../log";
import { NO_PRICES, type PriceOf } from "../prices";
import { timeUseUntil } from "../state/activity";
import { observeReview } from "../state/review";
import type { RunState } from "../state/run-state";
import { bookTime, type TimeSpan } from "../state/time";
import { addUsage, costOf, type SpendRow } from "../state/usage";
import type { Step } from "../steps/step";
import { detectFindings, updateDetectorMemories } from "./detect";
import { foldEvent, isPassive } from "./fold-event";
import { foldNote } from "./fold-note";
import { reconcile } from "./reconcile";

/** History that leaves the bounded state, to be stored as rows. */
export interface Emitted {
  step: Step | null;
  verdict: Verdict | null;
  spans: TimeSpan[];
  cleared: RaisedFinding[];
  spend?: SpendRow;
}

/** Whether the entry says something about how the time up to it was spent. */
function marksTime(run: RunState, entry: LogEntry): boolean {
  if (entry.origin === "event") {
    return !run.finish || !(isPassive(entry.body) || entry.body.type === "run.finished");
  }
  const note = entry.body;
  if (note.type === "request.opened") return note.blocking;
  if (run.finish) return false;
  // A dead run ends at its last sign of life. One that waited for a person did so until they closed it.
  if (note.type === "run.closed") return timeUseUntil(run, entry.at).part === "waitingMs";
  return note.type === "request.closed" ? note.blocking : note.type === "directive.applied";
}

/** No time is booked up to an undated event or from one. In a run that has no other, it stands for the start. */
function advanceTime(run: RunState, entry: LogEntry): void {
  if (isUndated(entry)) {
    if (run.startedAt !== null) return;
    run.undated = true;
  } else if (run.undated) {
    if (entry.body.type === "run.closed") return;
    [run.undated, run.startedAt, run.time.until] = [false, null, null];
  }
  run.startedAt ??= entry.at;
  bookTime(run.time, entry.at, timeUseUntil(run, entry.at));
}

/**
 * Spooled events are dated before a deadline that fired while they were on their way. People were told of the
 * finding, so it stays in the history: raised by the clock, and cleared by the event that was heard since.
 */
function replayDeadline(run: RunState, entry: NoteEntry, change: FindingChange): RaisedFinding[] {
  const heard = run.clock.lastHeard;
  if (entry.body.type !== "clock" || !heard || heard.at <= entry.receivedAt) return [];
  const then = { ...run, clock: { ...run.clock, quietFrom: entry.body.quietFrom } };
  return [
    ...reconcile(run, detectFindings(then), change),
    ...reconcile(run, detectFindings(run), { ...change, by: heard.id, at: heard.at }),
  ];
}

function countUsage(run: RunState, entry: LogEntry, priceOf: PriceOf): SpendRow | undefined {
  if (entry.origin !== "event" || entry.superseded || entry.body.type !== "usage") return undefined;
  const call = { position: run.position, at: entry.at, model: run.facts.model, priceOf };
  return addUsage(run.usage, entry.body as EventOf<"usage">, call);
}

/** Folds the next entry of a run's log into its state, in place. Depends on nothing but its arguments. */
export function fold(run: RunState, entry: LogEntry, priceOf = NO_PRICES): Emitted {
  run.position += 1;
  run.place = { at: entry.at, seq: entry.seq, n: entry.n };
  if (marksTime(run, entry)) advanceTime(run, entry);

  const ref = { id: entry.id, at: entry.at, costUsd: costOf(run.usage).usd };
  const change = { by: entry.origin === "event" ? entry.id : null, ...ref };
  if (entry.origin === "server") foldNote(run, entry, ref);
  const observed = entry.origin === "event" ? foldEvent(run, entry, ref) : {};
  const spend = countUsage(run, entry, priceOf);
  observeReview(run, entry);
  const { step, verdict = null } = observed;
  updateDetectorMemories(run, { entry, ref, ...observed });

  const replayed = entry.origin === "server" ? replayDeadline(run, entry, change) : [];
  const cleared = [...replayed, ...reconcile(run, detectFindings(run, step), change)];
  return { step: step?.step ?? null, verdict, cleared, spans: run.time.ended.splice(0), spend };
}
