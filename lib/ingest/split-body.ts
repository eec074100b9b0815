import { LIMITS } from "@/lib/protocol/limits";

/** One event of a body, not yet checked: its JSON, or why there is none. */
export type Item = { value: unknown } | { error: string };

function parse(text: string): Item {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    // The parser's message can quote the text, and with it a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    return { error: `This is not valid JSON${position ? ` (at character ${position})` : ""}.` };
  }
}

function* linesOf(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    // Joining files leaves a BOM in the middle, which trim() also drops.
    const trimmed = line.trim();
    if (trimmed) yield trimmed;
  }
}

/** Splits one object, an array, or JSON Lines into items. Null when there are too many. */
export function splitBody(text: string): Item[] | null {
  const whole = parse(text.trim());
  if ("value" in whole) {
    const values: unknown[] = Array.isArray(whole.value) ? whole.value : [whole.value];
    return values.length > LIMITS.eventsInBody ? null : values.map((value) => ({ value }));
  }
  // Read by line, a broken array or indented object would give a heap of errors, or a stray part of itself.
  if (/^\s*(\[\s*\{|[[{][ \t]*[\r\n])/.test(text)) return [whole];
  const items: Item[] = [];
  for (const line of linesOf(text)) {
    if (items.push(parse(line)) > LIMITS.eventsInBody) return null;
  }
  return items;
}
