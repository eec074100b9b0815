import { DAY_MS, MINUTE_MS } from "@/lib/values/durations";

export type Unit = "day" | "hour";

/** Gives the first start of a day or hour after a moment. */
function nextStartIn(timeZone: string, unit: Unit): (at: number) => number {
  if (unit === "hour") {
    const minutes = new Intl.DateTimeFormat("en", { timeZone, minute: "numeric" });
    return (at) => (Math.floor(at / MINUTE_MS) + 60 - Number(minutes.format(at))) * MINUTE_MS;
  }
  const dates = new Intl.DateTimeFormat("en", { timeZone });
  // Searches for the minute at which the date changes, since a day may last 23 or 25 hours, and may have no midnight.
  return (at) => {
    const today = dates.format(at);
    let before = Math.floor(at / MINUTE_MS);
    let after = before + 27 * 60;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (dates.format(middle * MINUTE_MS) === today) before = middle;
      else after = middle;
    }
    return after * MINUTE_MS;
  };
}

/** When each of a period's days or hours starts in a time zone. The first is cut short, and starts with the period. */
export function bucketStarts(from: number, to: number, unit: Unit, timeZone: string): number[] {
  const next = nextStartIn(timeZone, unit);
  const starts: number[] = [];
  for (let at = from; at < to; at = next(at)) starts.push(at);
  return starts;
}

/** The starts of the matching buckets in the period before, which is as long and ends where this one begins. */
export function earlierStarts(starts: number[], lengthMs: number, unit: Unit, timeZone: string): number[] {
  const [from = 0] = starts;
  const next = nextStartIn(timeZone, unit);
  return starts.map((start) => {
    if (start === from || unit === "hour") return start - lengthMs;
    // Counted from the noon before, so that a change of the clocks between the two periods does not move midnight.
    return Math.min(from, Math.max(from - lengthMs, next(start - lengthMs - DAY_MS / 2)));
  });
}
