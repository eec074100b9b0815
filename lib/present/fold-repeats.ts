import type { TimelineEntry } from "./timeline";

/** Items in the order that they happened: the same `period` of them, `times` over. */
export interface Repeat {
  items: TimelineEntry[];
  period: number;
  times: number;
}

const MAX_PERIOD = 8;

export const repeatTitleOf = ({ genericTitle, title }: TimelineEntry) => genericTitle ?? title;

/** What people said or decided is never folded away. */
const alike = (a?: TimelineEntry, b?: TimelineEntry) =>
  a &&
  b &&
  a.kind !== "person" &&
  repeatTitleOf(a) === repeatTitleOf(b) &&
  a.failed === b.failed &&
  (a.kind !== "message" || a.note === b.note);

function timesAt(items: TimelineEntry[], from: number, period: number): number {
  let end = from + period;
  while (alike(items[end], items[end - period])) end += 1;
  return Math.floor((end - from) / period);
}

/** Folds a step, or a short cycle of steps, that comes again and again. */
export function foldRepeats(items: TimelineEntry[]): Repeat[] {
  const repeats: Repeat[] = [];
  for (let from = 0; from < items.length; ) {
    let best = { period: 1, times: 1 };
    for (let period = 1; period <= MAX_PERIOD; period += 1) {
      const times = timesAt(items, from, period);
      if (times > 1 && times * period > best.times * best.period) best = { period, times };
    }
    repeats.push({ ...best, items: items.slice(from, from + best.period * best.times) });
    from += best.period * best.times;
  }
  return repeats;
}
