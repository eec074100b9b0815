// The log is in the order of dates, which a wrong clock can falsify. An edit or a failure that is dated before a pass but
// arrived after it is mostly just late. This file finds the cases in which a clock is the likelier cause.

import { CLOCK_TOLERANCE_MS } from "@/lib/protocol/sender-clock";
import { parseTimestamp } from "@/lib/text/timestamp";
import type { EventEntry, NoteEntry, Timing } from "../log";

/** An event that arrives within this time of its date was sent at once, by a clock that is not slow. */
const PROMPT_MS = 10_000;
/** A date this far past its own arrival is from a fast clock. */
const FAST_MS = 5000;
/** Two calls from one machine measure its clock alike, but for the time that each took to arrive. */
const SAME_CLOCK_MS = 2000;

/** When the edits and failures so far arrived, by the server's clock. */
export interface Arrivals {
  /** The last from a sender that said what its clock showed. */
  timedEdit?: Timing;
  timedFailure?: Timing;
  /** The last from one that did not. */
  untimed?: Timing;
  /** The last of those that was dated well before it arrived. */
  lateEdit?: number;
  lateFailure?: number;
  /** The one with the latest date before correction. */
  lastStamped?: { at: number; receivedAt: number };
}

type Dated = Pick<EventEntry, "at" | "receivedAt" | "clockOffset" | "body">;

/** The event's date before any correction. */
export function stampedAt({ at, clockOffset = null, body }: Dated): number {
  return clockOffset === null || body.at === undefined ? at : (parseTimestamp(body.at)?.at ?? at);
}

function timingOf(entry: Dated): Timing {
  const { at, receivedAt, clockOffset } = entry;
  const happenedBy = Math.min(stampedAt(entry) + (clockOffset ?? Infinity), receivedAt);
  return { happenedBy, lagMs: happenedBy - at, receivedAt };
}

const later = (known: Timing | undefined, next: Timing) =>
  known && known.happenedBy >= next.happenedBy ? known : next;

export function noteArrival(arrivals: Arrivals, entry: EventEntry, kind: "Edit" | "Failure"): void {
  // Traces and imports are late by their nature.
  if ((entry.body.source ?? "live") !== "live") return;
  const { receivedAt, clockOffset = null } = entry;
  const timing = timingOf(entry);
  const slot = clockOffset === null ? "untimed" : (`timed${kind}` as const);
  arrivals[slot] = later(arrivals[slot], timing);
  if (clockOffset === null && timing.lagMs > CLOCK_TOLERANCE_MS)
    arrivals[`late${kind}`] = Math.max(arrivals[`late${kind}`] ?? 0, receivedAt);
  const at = stampedAt(entry);
  if (at >= (arrivals.lastStamped?.at ?? 0)) arrivals.lastStamped = { at, receivedAt };
}

export function noteDescendantEdit(arrivals: Arrivals, { at, receivedAt, body }: NoteEntry): void {
  if (body.type !== "descendant.edited") return;
  if (body.timing) arrivals.timedEdit = later(arrivals.timedEdit, body.timing);
  else arrivals.untimed = later(arrivals.untimed, { happenedBy: receivedAt, lagMs: receivedAt - at, receivedAt });
  if (body.lateArrival) arrivals.lateEdit = Math.max(arrivals.lateEdit ?? 0, body.lateArrival);
}

/** Whether an edit or a failure that is dated before this verdict may in truth have followed it. */
export function mayBeOvertaken(arrivals: Arrivals, verdict: EventEntry): boolean {
  const { timedEdit, timedFailure, untimed, lateEdit = 0, lateFailure = 0, lastStamped } = arrivals;
  const pass = timingOf(verdict);
  const followsOnSlowerClock = (change: Timing | undefined, slowerByMs: number) =>
    change !== undefined &&
    change.receivedAt > pass.receivedAt &&
    change.happenedBy > pass.happenedBy &&
    change.lagMs - pass.lagMs > slowerByMs;
  if (followsOnSlowerClock(timedEdit, SAME_CLOCK_MS) || followsOnSlowerClock(timedFailure, SAME_CLOCK_MS)) return true;
  if (pass.lagMs < -FAST_MS && followsOnSlowerClock(untimed, FAST_MS)) return true;
  const delay = verdict.receivedAt - verdict.at;
  if (delay <= PROMPT_MS && Math.max(lateEdit, lateFailure) > verdict.receivedAt) return true;
  // Only the correction put it first, as when a clock is set right while events wait in the spool.
  return (
    lastStamped !== undefined && lastStamped.receivedAt > verdict.receivedAt && lastStamped.at > stampedAt(verdict)
  );
}
