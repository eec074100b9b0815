/** Holds the browser's time zone. */
export const TIME_ZONE_COOKIE = "loopwatch.time-zone";

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
