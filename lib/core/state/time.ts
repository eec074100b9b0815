import type { IdleReason } from "@/lib/protocol/events";
import type { TimeSpent } from "@/lib/protocol/runs";

export type TimePart = Exclude<keyof TimeSpent, "totalMs">;

/** What time is booked under. `request` is the oldest pending one, so that overlapping waits count once. */
export interface TimeUse {
  part: TimePart;
  cause?: "request" | "paused" | "finished" | IdleReason;
  request?: string;
}

export interface TimeSpan extends TimeUse {
  from: number;
  to: number;
}

export interface TimeMemory {
  /** Time is accounted for up to here. */
  until: number | null;
  parts: Record<TimePart, number>;
  /** The stretch that ends at `until`. */
  span: TimeSpan | null;
  /** Stretches that the entry being folded has ended. The fold takes them out. */
  ended: TimeSpan[];
}

export const newTimeMemory = (): TimeMemory => ({
  until: null,
  parts: { workingMs: 0, loopingMs: 0, waitingMs: 0, idleMs: 0, blockedMs: 0, unknownMs: 0 },
  span: null,
  ended: [],
});

/** Books the time up to `at`. */
export function bookTime(memory: TimeMemory, at: number, use: TimeUse): void {
  const to = Math.floor(at);
  const from = memory.until ?? to;
  if (to < from) return;
  memory.until = to;
  if (to === from) return;
  memory.parts[use.part] += to - from;
  const { span } = memory;
  if (span?.part === use.part && span.cause === use.cause && span.request === use.request) span.to = to;
  else {
    if (span) memory.ended.push(span);
    memory.span = { ...use, from, to };
  }
}

/** A loop is noticed after it began: what looked like unbroken work since then was looping. */
export function rebookAsLooping(memory: TimeMemory, since: number): void {
  const { span } = memory;
  if (span?.part !== "workingMs" || since >= span.to) return;
  const from = Math.max(span.from, Math.floor(since));
  memory.parts.workingMs -= span.to - from;
  memory.parts.loopingMs += span.to - from;
  if (from > span.from) memory.ended.push({ ...span, to: from });
  memory.span = { part: "loopingMs", from, to: span.to };
}

export function totalTime(parts: Record<TimePart, number>): TimeSpent {
  return { totalMs: Object.values(parts).reduce((sum, ms) => sum + ms, 0), ...parts };
}
