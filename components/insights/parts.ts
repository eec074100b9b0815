import type { TimeSpent } from "@/lib/protocol/runs";

export type Part = Exclude<keyof TimeSpent, "totalMs">;

export const PARTS: Record<Part, { name: string; fill: string }> = {
  workingMs: { name: "Working", fill: "fill-ink" },
  waitingMs: { name: "Waiting", fill: "fill-ask" },
  loopingMs: { name: "Looping", fill: "fill-bad" },
  blockedMs: { name: "Blocked", fill: "fill-warn" },
  idleMs: { name: "Idle", fill: "fill-edge" },
  unknownMs: { name: "Unknown", fill: "fill-line" },
};

/** The parts that took any time, each with where it starts, as shares of `wholeMs`. */
export function stack(time: TimeSpent, parts: Part[], wholeMs: number) {
  let used = 0;
  return parts
    .filter((part) => time[part] > 0)
    .map((part) => {
      const [start, share] = [used, time[part] / wholeMs];
      used += share;
      return { part, ms: time[part], start, share, ...PARTS[part] };
    });
}

export const percent = (share: number) => `${(share * 100).toFixed(2)}%`;

/** Never rounds up to 100% or down to 0%. */
export function formatRate(rate: number): string {
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100}%`;
}
