const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const BASIC_ISO = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)?(?:[.,](\d{1,9}))?(Z|[+-]\d\d(?:\d\d)?)?$/i;
/** As seconds this is the year 5138, and as milliseconds 1973, so the two cannot be confused. */
const MILLISECONDS_FROM = 1e11;
const YEAR_10000 = 253_402_300_800_000;
const DAY_MS = 86_400_000;

let latestDay = { start: 0, text: "1970-01-01T" };
const twoDigits = (count: number) => `${count < 10 ? "0" : ""}${Math.floor(count)}`;

/** What `toISOString` gives, in a fifth of the time while the day stays the same. The fold needs one for each event. */
export function isoTimestamp(at: number): string {
  const ms = Math.trunc(at) - latestDay.start;
  if (ms >= 0 && ms < DAY_MS) {
    const time = `${twoDigits(ms / 3_600_000)}:${twoDigits((ms / 60_000) % 60)}:${twoDigits((ms / 1000) % 60)}`;
    return `${latestDay.text}${time}.${twoDigits((ms % 1000) / 10)}${ms % 10}Z`;
  }
  const text = new Date(at).toISOString();
  latestDay = { start: Math.floor(Math.trunc(at) / DAY_MS) * DAY_MS, text: text.slice(0, text.indexOf("T") + 1) };
  return text;
}

function offsetMinutes(offset: string | undefined): number {
  if (!offset || offset.toUpperCase() === "Z") return 0;
  const digits = offset.slice(1).replace(":", "").padEnd(4, "0");
  return (offset.startsWith("-") ? -1 : 1) * (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2)));
}

/**
 * Reads ISO 8601, or Unix seconds or milliseconds, as milliseconds. Fractions are kept, so that events microseconds
 * apart keep their order. `zoned` is false when a text gave no offset and was taken as UTC.
 */
export function parseTimestamp(value: string | number): { at: number; zoned: boolean } | null {
  if (typeof value === "number" || /^\d{9,15}(\.\d{1,9})?$/.test(value)) {
    const number = Number(value);
    const at = number < MILLISECONDS_FROM ? Math.round(number * 1e6) / 1000 : number;
    return at >= 0 && at < YEAR_10000 ? { at, zoned: true } : null;
  }
  const match = ISO.exec(value.trim()) ?? BASIC_ISO.exec(value.trim());
  if (!match) return null;
  const [, year, month, day, hour = "00", minute = "00", second = "00", fraction = "", offset] = match;
  const text = `${year}-${month}-${day}T${hour}:${minute}:${second === "60" ? "59" : second}`;
  const whole = Date.parse(`${text}Z`);
  // Date.parse would roll 30 February over into March.
  if (Number.isNaN(whole) || !new Date(whole).toISOString().startsWith(text)) return null;
  const at = whole - offsetMinutes(offset) * 60_000 + Number(fraction.padEnd(9, "0")) / 1e6;
  return at >= 0 && at < YEAR_10000 ? { at, zoned: offset !== undefined } : null;
}
