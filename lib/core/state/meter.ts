// The minutes that a run has used of its limit. They are measured by the server's clock, since a sender's may be wrong.

import { DAY_MS } from "@/lib/values/durations";
import { isLive, quietMs, standstillOf, toolPatienceMs } from "./activity";
import type { RunStanding } from "./run-state";
import { runningTools } from "./tools";

export interface Interval {
  from: number;
  to: number;
}

export interface Meter {
  /** Used up to `at`. */
  usedMs: number;
  at: number;
  /** It runs on until then, unless more is heard. */
  runsUntil: number;
  /** What the fold had booked at `at`, by the sender's dates. */
  bookedMs: number;
  /** Kept while the run waits for a person. */
  wait?: Wait;
}

/** The last sign of work that went on during a wait. */
interface Wait {
  /** Time is counted up to here. */
  countedTo: number;
  descendantsWorkedMs: number;
  /** When the run's own last tool call was heard, and the time before that which counts only if another follows. */
  call?: { at: number; unconfirmedMs: number };
}

/** A call that ends a longer gap may be the one that was asked about, and allowed in the agent's own terminal. */
const SURE_GAP_MS = 60_000;

const waitsForPerson = (state: RunStanding) => !state.finish && (state.paused || state.pendingRequests > 0);

const bookedMs = ({ time: { parts } }: RunStanding) => parts.workingMs + parts.loopingMs + parts.blockedMs;

/**
 * A wait for a person does not count, or it could never be worth raising the limit. Silence counts only until the run is
 * taken for dead or hung, since its machine may be asleep. `descendantAt` is when a working descendant was last heard.
 */
function runsUntil(state: RunStanding, now: number, descendantAt: number | null): number {
  if (state.time.until === null || state.finish || waitsForPerson(state)) return 0;
  const standstill = standstillOf(state);
  if (standstill?.part === "blockedMs") return now + DAY_MS;
  const patience = isLive(state) && runningTools(state.tools).length > 0 ? toolPatienceMs(state) : quietMs(state);
  return Math.max(standstill ? 0 : state.clock.quietFrom + patience, descendantAt ? descendantAt + quietMs(state) : 0);
}

/** For a run that has had no time limit so far, whose events' dates are all there is to go by. */
export function startMeter(state: RunStanding, now: number): Meter {
  const reportedMs = Math.max(0, (state.lastEvent?.at ?? 0) - (state.startedAt ?? 0));
  const booked = bookedMs(state);
  return {
    usedMs: Math.min(booked, reportedMs),
    at: state.clock.quietFrom,
    runsUntil: runsUntil(state, now, null),
    bookedMs: booked,
  };
}

/** The time used by now, leaving out when the server was down. */
function readMeter(meter: Omit<Meter, "bookedMs">, now: number, downtimes: Interval[]): number {
  const { usedMs, at, runsUntil } = meter;
  const end = Math.min(now, runsUntil);
  const overlap = ({ from, to }: Interval) => Math.max(0, Math.min(to, end) - Math.max(from, at));
  return (
    usedMs +
    Math.max(
      0,
      downtimes.reduce((upMs, down) => upMs - overlap(down), end - at),
    )
  );
}

export interface MeterInput {
  now: number;
  downtimes: Interval[];
  descendantAt: number | null;
  /** The working time that all descendants have booked. */
  descendantsWorkedMs: number;
  /** Whether a live tool call, or the end of a request, has just arrived. */
  calledTool: boolean;
  answered: boolean;
  /** From the first to the last date of the events that have just arrived together. */
  batchMs: number;
}

/** Work during a wait counts only once it is reported, since whatever is silent may be waiting for the same answer. */
function workDuring(wait: Wait, state: RunStanding, input: MeterInput): { workedMs: number; wait: Wait } {
  const { now, downtimes, descendantsWorkedMs, calledTool, answered } = input;
  const upSince = (at: number) => readMeter({ usedMs: 0, at, runsUntil: now }, now, downtimes);
  const last = answered ? undefined : wait.call;
  const descendantsMs = Math.min(upSince(wait.countedTo), Math.max(0, descendantsWorkedMs - wait.descendantsWorkedMs));
  const countedTo = descendantsMs > 0 ? now : wait.countedTo;
  if (!calledTool) return { workedMs: descendantsMs, wait: { countedTo, descendantsWorkedMs, call: last } };

  const gapMs = last && now - last.at <= toolPatienceMs(state) ? upSince(Math.max(last.at, wait.countedTo)) : 0;
  const sureMs = Math.max(Math.min(gapMs, SURE_GAP_MS), descendantsMs);
  const call = { at: now, unconfirmedMs: Math.max(0, gapMs - sureMs) };
  return {
    workedMs: sureMs + (last?.unconfirmedMs ?? 0),
    wait: { countedTo: sureMs > 0 ? now : countedTo, descendantsWorkedMs, call },
  };
}

export function advanceMeter(meter: Meter, state: RunStanding, input: MeterInput): Meter {
  const { now, downtimes, descendantAt, descendantsWorkedMs, batchMs } = input;
  const booked = bookedMs(state);
  // A backlog tells of work that the server did not watch.
  const backlogMs = Math.min(batchMs, booked - meter.bookedMs);
  const during = waitsForPerson(state)
    ? workDuring(meter.wait ?? { countedTo: now, descendantsWorkedMs }, state, input)
    : undefined;
  return {
    usedMs: Math.max(readMeter(meter, now, downtimes), meter.usedMs + backlogMs) + (during?.workedMs ?? 0),
    at: now,
    runsUntil: runsUntil(state, now, descendantAt),
    bookedMs: booked,
    wait: during?.wait,
  };
}
