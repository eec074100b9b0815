/** Every time zone is a whole number of these from UTC. */
const QUARTER_HOUR_MS = 900_000;

/** The date at `now` in this time zone, and the moment at which it began. */
export function dayAt(now: number, timeZone = "UTC"): { date: string; start: Date } {
  const { format } = new Intl.DateTimeFormat("en-CA", { timeZone });
  const date = format(now);
  let start = now - (now % QUARTER_HOUR_MS);
  while (format(start - 1) === date) start -= QUARTER_HOUR_MS;
  return { date, start: new Date(start) };
}
