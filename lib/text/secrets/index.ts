import { findCredentials } from "./credentials";
import { findKubernetesSecrets, findReversedPairs } from "./kubernetes";
import { findInField, findNamedValues } from "./named-values";
import { findPrivateKeys } from "./private-keys";
import { findTokens } from "./tokens";
import { MASK, type Span } from "./value";

export { MASK };

const FINDERS = [
  findTokens,
  findPrivateKeys,
  findNamedValues,
  findCredentials,
  findKubernetesSecrets,
  findReversedPairs,
];
/** Most texts of an event are field names, ids and dates: too short for a token, and with no room for a name. */
const BARE_WORD = /^(?:[\w./-]{0,17}|[\dTZ:.+-]{18,35}|[a-f\d]{8}-[a-f\d-]{27})$/;
/** Masking one secret can lay bare another that touched it. */
const MOST_PASSES = 4;

/** A colour code, also as JSON and source code write it. */
const COLOUR = String.raw`(?:\x1b|\\(?:u001[bB]|x1[bB]|033))\[[\d;]{0,20}[mK]`;
const COLOURS = new RegExp(COLOUR, "g");
const ESCAPED_SPACE = /\\{1,4}[nrt]/g;
/** White space, quotes, backslashes and shell operators stay, so a text keeps its lines and a command its shape. */
const HIDDEN = new RegExp(String.raw`(${COLOUR})|[^\s;|&()<>\x60'"\\\x1b]+`, "g");

/** Of the same length, so that places in the text stay as they are. `\\\n` is a line that ends in a backslash. */
function unescaped(written: string): string {
  if (written === String.raw`\\\n`) return "\\  \n";
  return (written.endsWith("n") ? "\n" : " ").padStart(written.length);
}

/** Gives a function from a place in the text without its colours to the place with them. Places must not go back. */
function placesWithColours(text: string): (place: number) => number {
  const colours = text.matchAll(COLOURS);
  let [next, shift] = [colours.next().value, 0];
  return (place) => {
    for (; next && next.index <= place + shift; next = colours.next().value) shift += next[0].length;
    return place + shift;
  };
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else apart.push(span);
  }
  return apart;
}

function maskOnce(text: string, field: string): string {
  const hasEscapes = text.includes("\\");
  const colourless = hasEscapes || text.includes("\x1b") ? text.replace(COLOURS, "") : text;
  const plain = hasEscapes ? colourless.replace(ESCAPED_SPACE, unescaped) : colourless;
  const spans: Span[] = [];
  if (field) findInField(plain, field, spans);
  if (!BARE_WORD.test(plain)) for (const find of FINDERS) find(plain, spans);
  if (spans.length === 0) return text;

  const placeOf = placesWithColours(text);
  let [masked, done] = ["", 0];
  for (const span of merged(spans)) {
    const [start, end] = [placeOf(span.start), placeOf(span.end - 1) + 1];
    const hide = (part: string, colour: string | undefined, at: number) =>
      colour ?? (text.startsWith("$(", start + at + part.length - 1) ? `${MASK}$` : MASK);
    masked += text.slice(done, start) + text.slice(start, end).replace(HIDDEN, hide);
    done = end;
  }
  return masked + text.slice(done);
}

/**
 * Replaces secrets, and nothing around them. No pattern depends on how a line starts, so a diff's sign, a line number
 * or a time before it changes nothing. `field` is the JSON key that holds the text, if any.
 */
export function maskSecrets(text: string, field = ""): string {
  let current = text;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const masked = maskOnce(current, field);
    if (masked === current) break;
    current = masked;
  }
  return current;
}
