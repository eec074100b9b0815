const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** No provider's window is longer than a month, so a later time is a misreading. */
const FURTHEST_MS = 32 * DAY;
/** Harnesses drop the seconds, so "3am" is still said just after 3:00, and does not mean tomorrow then. */
const JUST_PAST_MS = 15 * MINUTE;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const UNIT_MS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
/** Hours east of UTC. `Intl` refuses most of these, and takes "BST" for Bangladesh. */
const ABBREVIATIONS: Record<string, number> = {
  ...{ PST: -8, PDT: -7, MST: -7, MDT: -6, CST: -6, CDT: -5, EST: -5, EDT: -4 },
  ...{ BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, IST: 5.5, JST: 9, KST: 9, AEST: 10, AEDT: 11 },
};

const LEAD = /\b(?:resets?|try again|retry(?:ing)?|retryDelay|regain access|available again)\b[\s"\\:]{0,6}/gi;
const FILLER = /^(?:(?:at|on|in|after|about)\s|~){0,3}/i;
const AMOUNT =
  /^(\d{1,9}(?:\.\d{1,12})?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|h(?:ou)?rs?|d|days?)(?![a-z]),? ?(?:and )?/i;
const DAY_NAME = /^(?:(today|tomorrow)|(sun|mon|tue|wed|thu|fri|sat)[a-z]{0,6}),? (?:at )?/i;
const NAMED_DATE = /^([a-z]{3})[a-z]{0,6}\.? (\d{1,2})(?:st|nd|rd|th)?\b(?:,? (\d{4}))?,? ?(?:at )?/i;
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:T| at | )?/;
const CLOCK = /^(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d{1,9})?)?)? ?(?:([ap])\.?m\b\.?)?/i;
const OFFSET = /^ ?\(?(?:(?:UTC|GMT|Z)\b|(?=[+-]\d))(?:([+-])(\d{1,2}):?(\d\d)?)?/;

/** How far a zone's clocks are ahead of UTC at a moment. */
type Zone = (at: number) => number;

const localZone: Zone = (at) => -new Date(at).getTimezoneOffset() * MINUTE;

function namedZone(timeZone: string): Zone | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (at) => offsetIn(format.format(at).replace(/^.*GMT/, "GMT")) ?? 0;
  } catch {
    return undefined;
  }
}

function offsetIn(text: string): number | undefined {
  const found = OFFSET.exec(text);
  if (!found) return undefined;
  const [, sign, hours = 0, minutes = 0] = found;
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** A time with no zone is this machine's, since the harness that wrote it runs here. */
function zoneIn(text: string): Zone {
  const name = /^ ?\(?([A-Za-z_]{2,20}(?:\/[\w+-]{1,30}){0,2})/.exec(text)?.[1] ?? "";
  const hours = Object.hasOwn(ABBREVIATIONS, name) ? ABBREVIATIONS[name] : undefined;
  const offset = hours === undefined ? offsetIn(text) : hours * HOUR;
  if (offset !== undefined) return () => offset;
  return (name.includes("/") && namedZone(name)) || localZone;
}

function durationIn(text: string): number | undefined {
  let [total, rest] = [0, text];
  for (let found = AMOUNT.exec(rest); found; found = AMOUNT.exec(rest)) {
    const unit = (found[2] ?? "").toLowerCase();
    total += Number(found[1]) * (UNIT_MS[/^m(?:s|illi)/.test(unit) ? "ms" : unit.charAt(0)] ?? 0);
    rest = rest.slice(found[0].length);
  }
  return rest === text ? undefined : Math.ceil(total);
}

function dateIn(text: string): { year?: number; month: number; day: number; length: number } | undefined {
  const iso = ISO_DATE.exec(text);
  if (iso) return { year: Number(iso[1]), month: Number(iso[2]) - 1, day: Number(iso[3]), length: iso[0].length };
  const named = NAMED_DATE.exec(text);
  const month = MONTHS.indexOf(named?.[1]?.toLowerCase() ?? "");
  if (!named || month < 0) return undefined;
  return { year: named[3] ? Number(named[3]) : undefined, month, day: Number(named[2]), length: named[0].length };
}

function clockIn(text: string): { ms: number; length: number } | undefined {
  const [whole = "", hour, minute, second = 0, half] = CLOCK.exec(text) ?? [];
  if ((!minute && !half) || Number(hour) > (half ? 12 : 23) || Number(minute) > 59) return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  return { ms: hours * HOUR + Number(minute ?? 0) * MINUTE + Number(second) * SECOND, length: whole.length };
}

/** The moments at which a zone's clocks show a time. In the hour when they go back, there are two. */
function momentsShowing(wall: number, zone: Zone): number[] {
  const moments = [wall - zone(wall - DAY), wall - zone(wall + DAY)];
  const exact = moments.filter((at) => at + zone(at) === wall);
  return exact.length > 0 ? exact : moments;
}

function momentIn(text: string, now: number): number | undefined {
  const [dayName = "", relative, weekday] = DAY_NAME.exec(text) ?? [];
  const date = dateIn(text.slice(dayName.length));
  const afterDate = text.slice(dayName.length + (date?.length ?? 0));
  const clock = clockIn(afterDate);
  if (!date && !clock) return undefined;
  const zone = zoneIn(afterDate.slice(clock?.length ?? 0));
  // Days are held as their midnight in UTC, and moved into the zone last, when its offset on that day is known.
  const today = Math.floor((now + zone(now)) / DAY) * DAY;
  const year = new Date(today).getUTCFullYear();
  const days = date
    ? (date.year ? [date.year] : [year - 1, year, year + 1]).map((one) => Date.UTC(one, date.month, date.day))
    : (relative ? [Number(/^tom/i.test(relative))] : [-1, 0, 1, 2, 3, 4, 5, 6, 7])
        .map((ahead) => today + ahead * DAY)
        .filter((day) => !weekday || WEEKDAYS[new Date(day).getUTCDay()] === weekday.toLowerCase());
  return days
    .map((day) => day + (clock?.ms ?? 0))
    .flatMap((wall) => momentsShowing(wall, zone))
    .find((at) => at > now - JUST_PAST_MS);
}

/** When a message says that its limit resets, as a time of day, a date or a duration. It may be a little in the past. */
export function readResetTime(message: string, now: number): number | undefined {
  const text = message.slice(0, 4000).replace(/\s+/g, " ");
  const seconds = /limit reached\|(\d{10})\b/i.exec(text)?.[1];
  const times = [...text.matchAll(LEAD)].map((lead) => {
    const rest = text.slice(lead.index + lead[0].length).replace(FILLER, "");
    const duration = durationIn(rest);
    return duration === undefined ? momentIn(rest, now) : now + duration;
  });
  return [seconds ? Number(seconds) * SECOND : undefined, ...times].find(
    (at) => at !== undefined && at < now + FURTHEST_MS,
  );
}
