// Where a value ends, and whether it is a secret or only stands for one.

export const MASK = "[masked]";

export interface Span {
  start: number;
  end: number;
}

export interface Value extends Span {
  /** At most its first `JUDGED` characters. */
  text: string;
  quoted: boolean;
}

/** A value is judged by its start, so that a text full of names takes linear time. */
export const JUDGED = 200;

/** `matchAll` copies its pattern at each call, which costs more than searching a short text. `visit` may move `lastIndex`. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) visit(match);
}

export const before = (text: string, place: number, length: number) => text.slice(Math.max(0, place - length), place);

/** Unlike an identifier or a path, such as `sha256OfTheBody` or `config/v2/tokens`, it does not split into words. */
export function isRandom(value: string): boolean {
  if (value.length < 8) return false;
  const unversioned = value.slice(0, JUDGED).replace(/(?<![A-Za-z\d])v\d{1,2}\b/g, "");
  const parts = unversioned.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (parts.some((part) => part.length >= 18) || (unversioned.match(/\d+/g)?.length ?? 0) >= 3) return true;
  return parts.join("").length < 2.8 * parts.length;
}

/** Drawn from letters, digits and symbols, as Django's key and WordPress's salts are: its brackets and operators are chance. */
export function isSymbolKey(value: string): boolean {
  if (value.length < 32 || value.includes(MASK) || !/\d/.test(value)) return false;
  if (/["'\\]|^\^[([]|[a-z]{2} [-/~]|[;|&] ?[a-z]{2,} /.test(value)) return false;
  const runs = value.match(/[A-Za-z]+/g) ?? [];
  const symbols = new Set(value.match(/[^A-Za-z\d\s]/g));
  return symbols.size >= 5 && runs.length >= 7 && runs.join("").length < 3.6 * runs.length;
}

/** Of a shell, a template, a format string or a manual. */
const REFERENCE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d|[@*]|env:\w+)?(?:$|[-/.:[])|[-_/:.]\$[A-Z_]{3}|^%(?:\w+%|[-+#]?[a-z](?:$|:%)|\()|^\{[\w.[\]'"]*\}?$|^<[\w -]*>?$|^\[[A-Za-z_ -]*\]|^@(?:[A-Z_]+@|[\w-]*[./][\w./-]+)$|^__\w+__$/;
/** In the middle of a value, a bracket must close, or lead to a name or a command that a quote or a space cut off. */
const INTERPOLATION =
  /^(?:[$#]\{|\{\{|\$\()|(?:[$#]\{|\{\{)(?:.*\}|[A-Za-z_. ]*(?:[[(:|].*)?$)|\$\((?:.*[\s/)]|[a-z_.-]*\d?$)/;
const BLANKED = /^(?:[\w-]{0,14}[-_])?(?:[xX*•.…_#-]+|0+)$|\*\*\*|[xX]{6}|^.{0,16}(?:\.\.\.|…)/;
const STAND_IN =
  /(?:^|[^a-z])(?:your|example|placeholder|redacted|dummy|fake|mock|sample|todo|here|replace|insert)(?![a-z])/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|empty|unset|required|optional|string|password|pass|token|bearer|basic)$/i;
const LOCATION =
  /^(?:~|\.{1,2}|[A-Z]:)?[/\\][\w.@/\\ -]*$|^[\w.-]+\/[\w./-]+$|^[\w-]+\.(?:pem|key|json|txt|env|ya?ml)$/;

/** Whether the value only stands for a secret, or says where one is. */
export function isPlaceholder(value: string): boolean {
  if (value.includes(MASK) || REFERENCE.test(value) || BLANKED.test(value) || KEYWORD.test(value)) return true;
  if (INTERPOLATION.test(value) || /^[a-z][a-z\d+]*:\/\//.test(value)) return true;
  if (LOCATION.test(value)) return !isRandom(value) || /^[~.]|^\/(?:[a-z]{3,}|Users)\/|\.[a-z]{2,4}$/.test(value);
  return STAND_IN.test(value) && !isRandom(value);
}

/** Shell syntax that is followed by nothing, by what could be a command or a file, or by the next `name=` of a list. */
const NEXT_COMMAND =
  /&&|\|\||\$\(|<\/|[;|&<>()]+$|[;|&<>(]+(?:[a-z][a-z_.-]+\d?(?:$|[;|&<>()])|[\w.~-]*\/|[{~]|\$[{(A-Z]|[A-Za-z_][\w.-]+=)|;[A-Z][a-z]+$|,[\w.-]{2,}=/;

/** An unquoted value may hold `&` or `;`, as in a `.env` file. It ends where a person might miss a command. */
export function upToNextCommand(word: string): string {
  const at = word.search(NEXT_COMMAND);
  return at < 0 ? word : word.slice(0, at);
}

/** In `echo "password=";reboot;""` the quote after the name closes a string. */
function opensString(text: string, place: number, quote: string): boolean {
  const line = before(text, place, JUDGED).split("\n").at(-1) ?? "";
  const quotes = line.match(/\\*["'`]/g) ?? [];
  return quotes.filter((one) => one === quote).length % 2 === 0;
}

function readQuoted(text: string, start: number, quote: string): Value | null {
  const ahead = text.slice(start, start + JUDGED);
  let length = ahead.indexOf(quote);
  while (length > 0 && ahead[length - 1] === "\\") length = ahead.indexOf(quote, length + 1);
  const value = ahead.slice(0, length);
  if (length < 0 || value.includes("\n")) return null;
  if (value.includes("`") && !(quote === "'" && isSymbolKey(value))) return null;
  if (/[\s;|&<>`]/.test(value) && !opensString(text, start - quote.length, quote)) return null;
  return { start, end: start + length, text: value, quoted: true };
}

/** The value at a place: a string on one line, or else a word. */
export function readValue(text: string, place: number): Value {
  const [quote = ""] = /^\\{0,3}["'`]/.exec(text.slice(place, place + 4)) ?? [];
  const start = place + quote.length;
  // To a shell, what stands in backticks is a command.
  if (quote.endsWith("`") && text[place - 1] === "=") return { start, end: start, text: "", quoted: false };
  const whole = quote && readQuoted(text, start, quote);
  if (whole) return whole;
  const [word = ""] = /^[^\s"'`\\]*/.exec(text.slice(start, start + JUDGED)) ?? [];
  // The quote closed a string, to which something is joined: `"token: " + token`.
  if (quote && /^[+,.)]/.test(word) && word.length < JUDGED) return { start, end: start, text: "", quoted: false };
  // A name that closes a list of arguments or parameters: `password: string): void`.
  const [name] = /^[A-Za-z_.]+(?=[)\]][:,;.)\]{])/.exec(word) ?? [];
  const value = upToNextCommand(name ?? word).replace(word.includes("{") ? /[,.]$/ : /(?:[,.]|\}\]?){1,4}$/, "");
  return { start, end: start + value.length, text: value, quoted: quote !== "" && word.length === JUDGED };
}

/** Adds a value that was judged a secret, with the rest of it if it is long. Gives its end. */
export function addValue(text: string, { start, end }: Span, spans: Span[]): number {
  const rest = end - start >= JUDGED - 4 ? text.slice(end).search(/[\s"'`\\;|&<>()]|$/) : 0;
  if (end > start) spans.push({ start, end: end + rest });
  return end + rest;
}

const SUBSTITUTION = /\$\([^)]*\)|`[^`]*`|(?:\$\(|`)[a-z_ ./-]+$/g;

/** Adds a symbol key, apart from what a shell would run if the key stood within double quotes. Gives its end. */
export function addSymbolKey(value: Value, spans: Span[]): number {
  let start = value.start;
  eachMatch(SUBSTITUTION, value.text, ({ 0: whole, index }) => {
    if (value.start + index > start) spans.push({ start, end: value.start + index });
    start = value.start + index + whole.length;
  });
  if (value.end > start) spans.push({ start, end: value.end });
  return value.end;
}
