import { LIMITS } from "@/lib/protocol/limits";
import { HttpError } from "@/lib/server/platform/problem";
import { encodingHint } from "@/lib/text/decode";
import { MAX_VALUES, measureJson, tooManyValues } from "./measure-json";
import { TOO_DEEP } from "./read-event";

/** One event, not yet checked: its value, its JSON text, or why there is none. */
export type Item = { value: unknown } | { json: string } | { error: string };

/** Items are parsed one at a time, as they are stored, so a body is never in memory as objects all at once. */
export function parseItem(item: Item): { value: unknown } | { error: string } {
  if (!("json" in item)) return item;
  try {
    return { value: JSON.parse(item.json) };
  } catch (error) {
    // The parser's message can quote the text, and with it a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const why = encodingHint(item.json) ?? (position && `at character ${position}`);
    return { error: `This is not valid JSON${why ? ` (${why})` : ""}.` };
  }
}

function* linesOf(text: string): Generator<string> {
  // Joining files leaves a BOM in the middle, which counts as white space here.
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) yield line.trimEnd();
}

function textsOf(body: string): Iterable<string> {
  const { end, commas } = measureJson(body, LIMITS.eventsInBody);
  if (end !== body.length) {
    // Read by line, a broken array or indented object would give a heap of errors, or a stray part of itself.
    return /^(\[\s*\{|[[{][ \t]*[\r\n])/.test(body) ? [body] : linesOf(body);
  }
  if (!body.startsWith("[") || !body.endsWith("]")) return [body];
  if (/^\[\s*\]$/.test(body)) return [];
  return [0, ...commas].map((before, index) => body.slice(before + 1, commas[index] ?? end - 1));
}

/** Splits one object, an array, or JSON Lines into items, and counts their values. Throws when there are too many. */
export function splitBody(text: string): { items: Item[]; values: number } {
  const items: Item[] = [];
  let values = 0;
  for (const json of textsOf(text.trim())) {
    if (items.length === LIMITS.eventsInBody) {
      const detail = `A body holds ${LIMITS.eventsInBody} events at most. Send smaller batches.`;
      throw new HttpError(413, "too_many_events", detail);
    }
    const size = measureJson(json);
    values += size.values;
    if (values > MAX_VALUES.body) throw tooManyValues();
    if (size.depth > LIMITS.nesting) items.push({ error: TOO_DEEP });
    else if (size.values <= MAX_VALUES.event) items.push({ json });
    else items.push({ error: `An event holds ${MAX_VALUES.event} values at most. Send a long result as text.` });
  }
  return { items, values };
}
