import { HttpError } from "@/lib/server/platform/problem";

/** Two bytes of JSON can become an object thirty times that size, so a body's length does not bound its memory. */
export const MAX_VALUES = { body: 2_000_000, event: 250_000 } as const;

export function tooManyValues(): HttpError {
  const most = MAX_VALUES.body.toLocaleString("en-US");
  return new HttpError(413, "too_many_values", `A body holds ${most} values at most. Send smaller batches.`);
}

export interface JsonSize {
  values: number;
  depth: number;
  /** Where the first object or array ends, or -1 if it never does. */
  end: number;
  /** Where that one's own commas are, up to `maxCommas` of them. */
  commas: number[];
}

const COUNTED_LEVELS = 1000;
const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [34, 92, 44, 91, 93, 123, 125];

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text.charCodeAt(at - 1 - slashes) === BACKSLASH) slashes += 1;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Counts what `JSON.parse` would build, without building or checking it. Throws when that is too much for a body. */
export function measureJson(text: string, maxCommas = 0): JsonSize {
  const commas: number[] = [];
  let [values, depth, level] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
      if (--level <= 0) return { values, depth, end: at + 1, commas };
    } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      // Nesting is refused for what it is, and spares the rest of the body, so it is not counted without end.
      if (++level <= COUNTED_LEVELS) values += 1;
      depth = Math.max(depth, level);
    } else if (code === COMMA) {
      values += 1;
      if (level === 1 && commas.length < maxCommas) commas.push(at);
    }
    if (values > MAX_VALUES.body) throw tooManyValues();
  }
  return { values, depth, end: -1, commas };
}
