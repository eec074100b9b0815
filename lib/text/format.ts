const isLowSurrogate = (code: number) => code >= 0xdc00 && code <= 0xdfff;

/** The first `max` characters at most, never ending in half a surrogate pair. */
export function head(text: string, max: number): string {
  if (text.length <= max) return text;
  return text.slice(0, isLowSurrogate(text.charCodeAt(max)) ? max - 1 : max);
}

/** The last `max` characters at most, never starting with half a surrogate pair. */
export function tail(text: string, max: number): string {
  const from = Math.max(0, text.length - max);
  return text.slice(from > 0 && isLowSurrogate(text.charCodeAt(from)) ? from + 1 : from);
}

/** At most `max` characters, with an ellipsis where it was cut. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${head(text, max - 1)}…`;
}

/** "1 test", "3 tests". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}

/** "40 s", "38 min", "3 h 10 min", "2 d 4 h". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return minutes % 60 ? `${hours} h ${minutes % 60} min` : `${hours} h`;
  const days = Math.floor(hours / 24);
  return hours % 24 ? `${days} d ${hours % 24} h` : `${days} d`;
}

/** "38 min ago", and from two days on only the days. */
export function formatAgo(ms: number): string {
  return `${formatDuration(ms).replace(/ d .*/, " d")} ago`;
}

/** Like `formatDuration`, but never in days: many agents can spend 300 h in one. */
export function formatHours(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 600 || minutes % 60 === 0) return `${Math.round(minutes / 60).toLocaleString("en-US")} h`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** JSON for a person to read. Indenting can make a deep value sixty times as long, and such a one stays on one line. */
export function indented(value: unknown, spaces: number): string {
  const plain = JSON.stringify(value);
  const spread = plain.length > 100_000 ? plain : JSON.stringify(value, null, spaces);
  return spread.length > 10 * plain.length + 1000 ? plain : spread;
}
