import type { Reason } from "@/lib/protocol/runs";
import { clip } from "@/lib/protocol/text";
import type { Moment, Signal } from "./signal";
import type { RunState } from "./state";
import { rebookAsLooping } from "./time";

const MAX_OPEN = 24;
const MAX_EVIDENCE = 12;
const MAX_DISMISSED = 200;

/** The agent is busy and gets nowhere. */
const LOOPING: ReadonlySet<Reason> = new Set<Reason>([
  "repeating",
  "cycling",
  "same_error",
  "same_failure",
  "edit_churn",
  "fruitless",
  "no_progress",
  "bouncing",
]);

/** One stretch during which a signal held, at one level. */
export interface FindingRecord extends Signal {
  /** Unique in its run, and the same after a refold. */
  key: string;
  /** The position of the log entry that raised it. */
  position: number;
  looping: boolean;
  raised: Mark;
  cleared: Mark | null;
}

/** The entry that raised or cleared a finding. `by` is null unless an event did it. */
export interface Mark extends Moment {
  by: string | null;
}

export const causeKey = (finding: { reason: Reason; cause: string }) => `${finding.reason} ${finding.cause}`;

export function isAlarm(run: RunState, finding: Signal): boolean {
  return finding.level === "stuck" && !run.dismissed.includes(causeKey(finding));
}

export function dismiss(run: RunState, finding: { reason: Reason; cause: string }): void {
  const key = causeKey(finding);
  if (!run.dismissed.includes(key)) run.dismissed = [...run.dismissed.slice(1 - MAX_DISMISSED), key];
}

function bounded(signal: Signal): Signal {
  return {
    ...signal,
    cause: clip(signal.cause, 200),
    summary: clip(signal.summary, 600),
    quote: signal.quote && clip(signal.quote, 1000),
    evidence: signal.evidence.slice(-MAX_EVIDENCE),
  };
}

/** Makes the open findings match the signals, one per reason and cause, and gives those that this cleared. */
export function reconcile(run: RunState, signals: Signal[], mark: Mark): FindingRecord[] {
  if (signals.length === 0 && run.open.length === 0) return [];
  const stuckFirst = signals.map(bounded).sort((a, b) => Number(b.level === "stuck") - Number(a.level === "stuck"));
  const before = new Set(run.open);
  const open = new Map<string, FindingRecord>();
  for (const signal of stuckFirst) {
    const cause = causeKey(signal);
    if (open.has(cause) || open.size === MAX_OPEN) continue;
    const held = run.open.find((finding) => causeKey(finding) === cause && finding.level === signal.level);
    if (held) before.delete(held);
    const looping = LOOPING.has(signal.reason);
    if (!held && looping && isAlarm(run, signal)) rebookAsLooping(run.time, signal.since.at);
    open.set(cause, {
      ...signal,
      key: held?.key ?? `${cause} ${signal.level} ${mark.id}`,
      position: held?.position ?? run.position,
      looping,
      raised: held?.raised ?? mark,
      cleared: null,
    });
  }
  run.open = [...open.values()];
  return [...before].map((finding) => ({ ...finding, cleared: mark }));
}
