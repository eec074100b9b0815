import type { TimeSpent } from "@/lib/protocol/runs";

export type TimePart = Exclude<keyof TimeSpent, "totalMs">;

export interface TimeMemory {
  /** Time is accounted for up to here. */
  until: number | null;
  parts: Record<TimePart, number>;
  /** The unbroken stretch of work that ends at `until`. */
  streakMs: number;
}

export const newTimeMemory = (): TimeMemory => ({
  until: null,
  parts: { workingMs: 0, loopingMs: 0, waitingMs: 0, idleMs: 0, blockedMs: 0, unknownMs: 0 },
  streakMs: 0,
});

/** Books the time up to `at` under one part. */
export function bookTime(memory: TimeMemory, at: number, part: TimePart): void {
  const until = Math.floor(at);
  const elapsed = until - (memory.until ?? until);
  if (elapsed < 0) return;
  memory.until = until;
  if (elapsed === 0) return;
  memory.parts[part] += elapsed;
  memory.streakMs = part === "workingMs" ? memory.streakMs + elapsed : 0;
}

/** A loop is noticed after it began: what looked like work since then was looping. */
export function rebookAsLooping(memory: TimeMemory, since: number): void {
  const moved = Math.min(memory.streakMs, Math.max(0, (memory.until ?? since) - Math.floor(since)));
  memory.parts.workingMs -= moved;
  memory.parts.loopingMs += moved;
  memory.streakMs = 0;
}

export function totalTime(parts: Record<TimePart, number>): TimeSpent {
  return { totalMs: Object.values(parts).reduce((sum, ms) => sum + ms, 0), ...parts };
}
