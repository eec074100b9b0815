// Values that a name gives away: `DB_PASS=…`, `"apiKey": "…"`, `--token …`, `<password>…`, a header, a cookie.
import { memoize } from "../memoize";
import { kindOfName, NAME_HINT, type NameKind } from "./names";
import {
  addSymbolKey,
  addValue,
  before,
  eachMatch,
  isPlaceholder,
  isRandom,
  isSymbolKey,
  JUDGED,
  readValue,
  type Span,
  type Value,
} from "./value";

const QUOTE = String.raw`\\{0,3}["'\x60]`;
/** The end of a name, where something follows that may lead to a value. */
const NAME_END = new RegExp(String.raw`(?:${NAME_HINT})[\w.-]{0,40}(?![\w.-])`, "gi");
const HAS_HINT = new RegExp(NAME_HINT, "i");

/** `data` is a setting's own value. `code` may be an expression or a type, and `prose` any word. */
type Setting = "data" | "code" | "prose";

/** The second half of a name and value pair, on this line or the next. */
const PAIRED = String.raw`(?: {0,4}|[ \r]{0,4}\n[^\n]{0,120}?)(?:${QUOTE})?\b(?:Parameter)?[vV]alue(?:${QUOTE})? {0,8}[:=] {0,4}`;
/** What may stand between a name and its value. Not `TOKEN= word`: to a shell, that word is a command. */
const SEPARATOR = new RegExp(
  `^(?:${[
    `(?<pair>(?:${QUOTE}: ?\\{|(?:${QUOTE})?,?)${PAIRED}|>\\s{0,40}<value>)`,
    String.raw`(?<block>: [|>][+-]?[ \r]{0,4}\n[^\n]{0,120}?(?=\S+[ \r]*(?:\n|$)))`,
    String.raw`(?<wrapped>(?:: ?[\w[\]]{1,30})? =(?: \()?[ \r]{0,4}\n[^\n"'\x60=(]{0,120}?(?: {2}|\t)(?=${QUOTE}))`,
    String.raw`(?<fallback>(?:${QUOTE}[\])])? (?:\?\?|\|\||or) (?=${QUOTE}))`,
    `(?<lopsided>= {1,4}(?=${QUOTE}))`,
    String.raw`(?<typed>\??: ?[\w&'<>[\]| ]{1,30} = (?=${QUOTE}))`,
    String.raw`(?<markdown>(?::\*\*|\*\*:) )`,
    String.raw`(?<tight>:-|=(?![=>~\s]))`,
    String.raw`(?<spaced>(?:${QUOTE})?\]?(?:[ \t]{0,40}(?::=|=>|[?+]=|:(?!:))[ \t]{0,40}|[ \t]{1,40}=(?![=~])[ \t]{0,40}|=(?=${QUOTE})))`,
    `(?<argument>(?:${QUOTE}, {0,20}|\\()(?=${QUOTE}))`,
    String.raw`(?<element>>(?=[^<\s]{1,200}<\/))`,
    String.raw`(?<words>(?: is:?)?[ \t]{1,8}(?=[^\s-]))`,
  ].join("|")})`,
);
const NEXT_PAIRED = new RegExp(`^(?:${QUOTE})?,?${PAIRED}`);

const isVariable = (name: string) => !/[a-z]/.test(name);

/** A line of a `.properties` file, such as `spring.datasource.password=word`. `rest` starts at the value. */
const isProperty = (name: string, rest: string) =>
  /\w\.\w/.test(name) && !/^-?(?:self|this)\./.test(name) && /^[^\s.([;,)]+(?:\s|$)/.test(rest);

function settingOf(groups: Record<string, string | undefined>, name: string, lead: string, rest: string): Setting {
  if (groups.words) {
    const isSet = /\b(?:ENV|setx?|setenv|-[gxU]{1,3}) $/.test(lead) || /^(?:requirepass|masterauth)$/.test(name);
    const isNetrc = name === "password" && /\b(?:login|machine) \S+(?:[ \t]+|\s*\n[^\n]*)$/.test(lead);
    const isFlag = /^--\w|^-(?:store|key)?pass/.test(name) && !/\w$/.test(lead);
    return isSet || isFlag || (isNetrc && /\bmachine |\bdefault\b/.test(lead)) ? "data" : "prose";
  }
  if (groups.argument) return isVariable(name) || /^set|^authorization$/i.test(name) ? "code" : "prose";
  if (groups.tight && isProperty(name, rest)) return "data";
  if (groups.tight) return isVariable(name) || name.startsWith("--") || /[;?&=]$/.test(lead) ? "data" : "code";
  return groups.pair || groups.block || groups.element ? "data" : "code";
}

const EXPRESSION =
  /^[!&*(]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<](?:[A-Za-z_$.,:\d[\]()<>-]*)|[?!])?$|^[[({/]/;
const TYPE_OR_FILLER =
  /^(?:str|text|bool|boolean|number|bytes|any|unknown|never|void|object|varchar|char|(?:u?int|float|[uif])\d*|value|input|await|async|new|self|this|function|missing|invalid|incorrect|hidden|same|test)$/i;
/** Words that could be a command and its arguments, which must stay in view. */
const COMMAND =
  /[/<>]|\$[\w({]|(?:^| )-|[;|&][ ;|&]| [;|&]|[;|&][a-z][\w.-]*(?: |$)|["'].*[;|&]|[;|&].*["']|^[a-z]+ .*[;|&]/;
/** Of a package or an image, as in `"password": "^4.0.1"`. */
const VERSION = /^(?:(?:[\^~]|[<>]=?)\d+(?:\.[\dx]+){1,2}|v?\d+\.\d+\.[\dx]+)(?:[-+][a-z\d.-]+)?$/;
/** Such as `Summer/2024`, which has the shape of a relative path too. */
const SLASHED_PASSWORD = /^\w+\/\d{2}\w*$|^(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[A-Za-z\d]+\/[A-Za-z\d]+$/;
const SENTENCE =
  /^[A-Z][a-z]* \D*$|^\D*[.:?!]$|(?:^| )(?:is|are|the|an|to|of|for|not|must|be|or|and|in|with|password|secret)(?: |$)/;

const hasDigitOrSymbol = (text: string) => /[A-Za-z]/.test(text) && /[\d!@#$%^&*+=~?]/.test(text);

/** For an unquoted value where code could stand. `after` is what follows it on the line. */
function isCode(name: string, kind: NameKind, { text }: Value, after: string): boolean {
  if (TYPE_OR_FILLER.test(text)) return true;
  if (!EXPRESSION.test(text)) return kind !== "password" && /^[a-z\d._-]+$/.test(text) && !isRandom(text);
  if (/[.([<:]/.test(text) || after.startsWith("("))
    return text.length < 20 || /[([]/.test(text) || !isRandom(text) || !/\d/.test(text);
  if (isRandom(text) && (/\d/.test(text) || text.length >= 16)) return false;
  if (kind !== "password" && !isVariable(name)) return true;
  if (/^[A-Z_\d]+$/.test(text) && text.includes("_")) return true;
  if (/\d/.test(text)) return /^[,)]/.test(after) && /pass(?:word)?\d$/i.test(text);
  // One plain word that ends its line is a setting, as in YAML.
  const word = isVariable(name) && kind !== "token" ? /^\w{4,}$/ : /^[a-z]{4,}$/;
  const isSetting = word.test(text) && /^[ \r]*(?:$|\n|#|["'])/.test(after);
  return !isSetting || /^(?:self|this)\./.test(name) || name.toLowerCase().includes(text);
}

function isSecret(name: string, kind: NameKind, value: Value, setting: Setting, after = ""): boolean {
  const { text, quoted } = value;
  if (kind === "password" && setting !== "prose" && SLASHED_PASSWORD.test(text)) return true;
  // The start of `ab&cdef`, whose rest reads as a command.
  const isCutShort =
    kind === "password" && setting === "data" && /^\w\w?$/.test(text) && /^&[a-z]+(?![\w=])/.test(after);
  if ((text.length < 3 && !isCutShort) || isPlaceholder(text) || VERSION.test(text)) return false;
  const isWords = /\s/.test(text);
  if (kind === "key") {
    // Hashes and UUIDs are keys too, unless a variable such as `MAPS_KEY` holds them.
    const isMixed = /[a-z]/.test(text) && /[A-Z]/.test(text) && !/^[\w-]*_[A-Za-z\d]{20,}$|[.:@]/.test(text);
    const fits = (isVariable(name) && name.includes("_")) || (isMixed && setting !== "prose");
    return fits && !isWords && text.length >= 16 && /\d/.test(text) && isRandom(text) && !/[([]/.test(text);
  }
  if (kind === "related" && setting !== "prose")
    return /^[\w+/=.~-]{16,}$/.test(text) && /\d/.test(text) && isRandom(text);
  if (setting === "prose") {
    if (isWords || (/[([/.]/.test(text) && !/^[\w+/]{30,}=*$/.test(text))) return false;
    if (kind === "password")
      return (
        text.length >= 6 && (hasDigitOrSymbol(text.replace(/^\*+|[*?!]+$/g, "")) || (quoted && name === "PASSWORD"))
      );
    return text.length >= 20 && /\d/.test(text) && isRandom(text);
  }
  // Docker's `--secret id=npmrc` says which secret.
  if (/^(?:id|type)=/.test(text)) return false;
  const isPhrase = kind === "password" || kind === "secret";
  if (isWords) return isPhrase && !COMMAND.test(text) && (name.startsWith("--") || !SENTENCE.test(text));
  if (/^[\d.,_-]+$/.test(text))
    return !text.includes(".") && text.length >= (kind !== "password" ? 16 : /pass$/.test(name) ? 6 : 4);
  if (!/[\p{L}\d]/u.test(text)) return false;
  if (!quoted && setting === "code" && isCode(name, kind, value, after)) return false;
  // The name of a variable or a field, as in `PASSWORD = "DB_PASSWORD"`.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) || text.toLowerCase() === name.toLowerCase()) return false;
  if (kind === "password") return true;
  if (/^test[-_]/.test(text) && !isRandom(text)) return false;
  if (text.length >= 16 && isRandom(text)) return true;
  // `auth` often names a method, such as `scram-sha-256`.
  if (/auth$/.test(name) && /^[a-z\d-]+$/.test(text)) return false;
  const isNamedForIt = kind === "secret" || (setting === "data" && isVariable(name) && name !== "PASS");
  return text.length >= 6 && (isNamedForIt || hasDigitOrSymbol(text));
}

const SCHEME = /^(?:\\{0,3}["'`])?(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|oauth|ssws|splunk) {1,4}/i;

function addAuthorization(text: string, place: number, spans: Span[]): number {
  const [scheme = ""] = SCHEME.exec(text.slice(place, place + 20)) ?? [];
  const value = readValue(text, place + scheme.length);
  const fits = scheme
    ? isRandom(value.text) || hasDigitOrSymbol(value.text)
    : isRandom(value.text) && /\d/.test(value.text);
  const isOne = fits && value.text.length >= 6 && !/[\s([]/.test(value.text) && !isPlaceholder(value.text);
  return isOne ? addValue(text, value, spans) : place;
}

const COOKIE = /^(?:\\{0,3}["'`]|; ?)?([\w.%-]{1,80})=([^\s;"'`\\|&<>()]*)/;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;

/** Adds the values of `a=b; c=d`, apart from short words such as a theme or a language. */
export function addCookies(text: string, place: number, spans: Span[]): number {
  let end = place;
  for (let match = COOKIE.exec(text.slice(end)); match; match = COOKIE.exec(text.slice(end))) {
    const [whole, name = "", value = ""] = match;
    end += whole.length;
    const fits = value.length >= (/\d/.test(value) ? 6 : 12) && !COOKIE_ATTRIBUTE.test(name);
    if (fits && !isPlaceholder(value.slice(0, JUDGED))) spans.push({ start: end - value.length, end });
  }
  return end;
}

/** Whoever has a webhook's address can post to it. The host stays. */
function addWebhookPath(text: string, place: number, spans: Span[]): number {
  const value = readValue(text, place);
  const [, origin, path = ""] = /^(https?:\/\/[^/]+\/)(\S+)$/.exec(value.text) ?? [];
  if (!origin || !path.split(/[/?=]/).some((part) => part.length >= 16 && isRandom(part))) return place;
  return addValue(text, { start: value.start + origin.length, end: value.end }, spans);
}

const LISTS: Partial<Record<NameKind, typeof addCookies>> = {
  authorization: addAuthorization,
  cookie: addCookies,
  webhook: addWebhookPath,
};

/** Adds the value at a place if it is a secret. Gives the place from which to search on. */
function addNamed(text: string, place: number, name: string, kind: NameKind, setting: Setting, spans: Span[]): number {
  const add = LISTS[kind];
  if (add) return add(text, place, spans);
  const value = readValue(text, place);
  if (value.quoted && setting !== "prose" && value.text.length < JUDGED && isSymbolKey(value.text))
    return addSymbolKey(value, spans);
  const after = text.slice(value.end, value.end + 8);
  return isSecret(name, kind, value, setting, after) ? addValue(text, value, spans) : place;
}

const LIST_START = new RegExp(String.raw`^(?:${QUOTE})? ?[:=] ?(?=\[|[ \r]{0,4}\n)`);
const NEXT_ITEM = new RegExp(
  String.raw`^(?:(?:\[|${QUOTE},)[ \r]{0,4}(?:\n[^\n"'\x60=(]{0,120}?)?(?=${QUOTE})|(?:${QUOTE})?[ \r]{0,4}\n[^\n]{0,120}?- (?=[^\s-]))`,
);

/** The items of a JSON or YAML list. Each must look the part, since `password: ["required", "min:8"]` holds none. */
function addItems(text: string, place: number, name: string, kind: NameKind, spans: Span[]): number {
  for (let end = place; ; ) {
    const gap = NEXT_ITEM.exec(text.slice(end, end + JUDGED));
    const value = gap && readValue(text, end + gap[0].length);
    if (!value || !isSecret(name, kind === "key" ? kind : "related", value, "data")) return end;
    end = addValue(text, value, spans);
  }
}

/** Most names are followed by a plain word, and by no value. */
const PLAIN_WORD =
  /^(?:$|[\n;)]|,(?!\s|value|ParameterValue)|, (?!value)|\([^"'`\\]| (?!is\b|value\b|or ["'])[a-z]{1,5}[ .,\n])/;

/** A colon that gives no value: a test runner's `PASS: name`, grep's `token.ts:12:`, a shell's `:?`, and `a ? "token" : b`. */
function isOtherColon(lead: string, name: string, ahead: string): boolean {
  if (name === "PASS" && ahead.startsWith(":")) return true;
  return /^:(?:\d+[:\s]|[?+])/.test(ahead) || (/^["']? :/.test(ahead) && /\? ["']?$/.test(lead));
}

const RUNNER = /\b(?:run|run-script|yarn|pnpm|rake|rails|artisan|console|task) (?:[\w-]+:)*$/;

/** The name is part of a longer one: a script's `password:reset`, an image's `acme/token:1.4`, a package's `@acme/password`. */
function isInLongerName(lead: string, name: string, ahead: string): boolean {
  if (/[A-Z]/.test(name)) return false;
  if (/["']@[\w.-]+\/$/.test(lead)) return true;
  if (!/^:\w/.test(ahead)) return false;
  return (
    RUNNER.test(lead) || /\w\/$/.test(lead) || /^(?::[a-z]{1,15}(?:[_-][a-z]{1,15})*)+(?:$|[\s"'`\\;&|)])/.test(ahead)
  );
}

/** The word after these is a plain argument: `dropdb --no-password production`, `passwd deploy2`. */
const TAKES_NO_SECRET = /^passwd$|^--(?:no|ask|disabled?|skip|without|prompt|allow|show|generate|random)-/;

/** To a shell, the string in `PASSWORD= "reboot"`, after `||` or on a line of its own is a command. */
const QUOTED_COMMAND = new RegExp(
  String.raw`^${QUOTE}(?:[a-z_. -]+${QUOTE}|[a-z.~]*\/|[a-z][a-z\d.-]*${QUOTE} +[\w"'/~.$-])`,
);

export function findNamedValues(text: string, spans: Span[]): void {
  eachMatch(NAME_END, text, ({ 0: ending, index }) => {
    const end = index + ending.length;
    const ahead = text.slice(end, end + 2 * JUDGED);
    let start = index;
    while (start > index - 60 && /[\w.-]/.test(text[start - 1] ?? "")) start--;
    if (text[start] !== "-" && PLAIN_WORD.test(ahead) && !ahead.startsWith("\n")) return;
    const separator = SEPARATOR.exec(ahead);
    if (!separator?.groups) return;
    const { words, wrapped, fallback, lopsided } = separator.groups;
    // A diff's sign or grep's `file-12-` is no part of the name.
    const written = text.slice(start, end).replace(/^.*-\d+-|^-(?=--|[A-Z])/, "");
    const name = fallback ? written.replace(/^.*\benv\./, "") : written;
    const kind = kindOfName(name);
    if (!kind) return;
    const lead = before(text, end - name.length, JUDGED);
    if (isOtherColon(lead, name, ahead) || isInLongerName(lead, name, ahead) || (words && TAKES_NO_SECRET.test(name)))
      return;
    const rest = ahead.slice(separator[0].length);
    if ((wrapped || fallback || lopsided) && QUOTED_COMMAND.test(rest)) return;
    const list = LISTS[kind] ? null : LIST_START.exec(ahead);
    const listStart = end + (list?.[0].length ?? 0);
    const listEnd = list ? addItems(text, listStart, name, kind, spans) : listStart;
    const setting = settingOf(separator.groups, name, lead, rest);
    let done = listEnd > listStart ? listEnd : addNamed(text, end + separator[0].length, name, kind, setting, spans);
    // A diff gives a pair's old value, and then its new one.
    const again = separator.groups.pair && NEXT_PAIRED.exec(text.slice(done, done + JUDGED));
    if (again) done = addNamed(text, done + again[0].length, name, kind, setting, spans);
    NAME_END.lastIndex = done;
  });
}

const kindOfField = memoize((name) => (HAS_HINT.test(name) && kindOfName(name)) || null);

/** For a text that is the whole value of a JSON field. */
export function findInField(text: string, field: string, spans: Span[]): void {
  const name = field.slice(-100);
  const kind = kindOfField(name);
  if (!kind) return;
  const add = LISTS[kind];
  const value = { start: 0, end: text.length, text: text.slice(0, JUDGED), quoted: true };
  if (add) add(text, 0, spans);
  else if (text.trimEnd().includes("\n")) return;
  else if (text.length < JUDGED && isSymbolKey(text)) addSymbolKey(value, spans);
  else if (isSecret(name, kind, value, "data")) spans.push(value);
}
