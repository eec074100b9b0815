import type { RaisedFinding } from "@/lib/core/state/findings";
import type { AnyEvent, KnownEvent } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { parseTimestamp } from "@/lib/text/timestamp";
import { byPlace, type EventEntry, type LogEntry, type ServerNote, supersedeKey } from "../log";
import { newRunState, type RunState } from "../state/run-state";
import { fold } from "./fold";
import { describeFinding, summarize } from "./summary";

type Loose<E> = E extends unknown ? Omit<E, "run"> & { run?: string; receivedAt?: number } : never;
export type Replayed = Loose<KnownEvent | AnyEvent> | { note: ServerNote; at: number };

export const REPLAY_START = Date.UTC(2026, 0, 1);
const STEP_MS = 5000;

function entriesOf(items: Replayed[]): LogEntry[] {
  let at = REPLAY_START - STEP_MS;
  const entries = items.map((item, n): LogEntry => {
    at = item.at === undefined ? at + STEP_MS : (parseTimestamp(item.at)?.at ?? at);
    if (!("type" in item)) return { origin: "server", id: `n${n}`, at, seq: 0, n, receivedAt: at, body: item.note };
    const stamp = { id: item.id ?? `e${n}`, at, seq: item.seq ?? 0, n, receivedAt: item.receivedAt ?? at };
    return { origin: "event", ...stamp, body: { run: "replay", ...item }, superseded: false };
  });
  const latest = new Map<string, EventEntry>();
  for (const entry of entries.sort(byPlace)) {
    const key = entry.origin === "event" && supersedeKey(entry.body);
    if (!key) continue;
    const earlier = latest.get(key);
    if (earlier) earlier.superseded = true;
    latest.set(key, entry);
  }
  return entries;
}

/**
 * Folds a whole log in memory, for tests and the evaluation. An event without `id` gets `e` and its index; one
 * without `at` comes 5 seconds after the one before. `after` sees the state after each entry.
 */
export function replay(items: Replayed[], after?: (state: RunState, index: number) => void) {
  const state = newRunState();
  const verdicts: Verdict[] = [];
  const records: RaisedFinding[] = [];
  for (const entry of entriesOf(items)) {
    const { verdict, cleared } = fold(state, entry);
    if (verdict) verdicts.push(verdict);
    records.push(...cleared);
    after?.(state, entry.n);
  }
  const summary = summarize(state);
  const latest = { at: state.place?.at ?? 0, costUsd: summary.cost.usd };
  const findings = [...records, ...state.open]
    .sort((a, b) => a.position - b.position)
    .map((record) => describeFinding(record, latest));
  return { state, run: { ...summary, findings }, findings, verdicts };
}
