// Secrets that their place gives away: in a URL, after a program's short option, in SQL, in `.pgpass`.
import { addCookies } from "./named-values";
import {
  addValue,
  before,
  eachMatch,
  isPlaceholder,
  isRandom,
  JUDGED,
  readValue,
  type Span,
  upToNextCommand,
} from "./value";

/** Not an image's `name:tag@sha256:…`, nor a port and a path with an `@` in it. */
const URL_USER =
  /:\/\/([^\s:/@"'`\\]{0,200})(?::(?!\d{1,5}[/?#,;])([^\s/"'`\\]{1,200}|[^\s@"'`\\]{1,200}))?@(?!sha\d)(?=[\w[$])/g;

function findUrlPasswords(text: string, spans: Span[]): void {
  eachMatch(URL_USER, text, ({ 1: user = "", 2: password = "", index }) => {
    const start = index + "://".length;
    const isToken = user.length >= 20 && /^[\w-]+$/.test(user) && isRandom(user);
    if (isToken && (!password || password === "x-oauth-basic")) spans.push({ start, end: start + user.length });
    else if (password && !isPlaceholder(password)) {
      const length = Math.min(password.length, upToNextCommand(`${password}@`).length);
      addValue(text, { start: start + user.length + 1, end: start + user.length + 1 + length }, spans);
    }
  });
}

const WEBHOOK_PATHS = [
  String.raw`hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers)/`,
  String.raw`discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/`,
  String.raw`(?:webhook|outlook)\.office(?:365)?\.com/webhook(?:b2)?/`,
  String.raw`hooks\.zapier\.com/hooks/catch/`,
  String.raw`maker\.ifttt\.com/trigger/`,
  String.raw`api\.(?:vercel\.com/v1/integrations/deploy|netlify\.com/build_hooks)/`,
  String.raw`(?:hc-ping|hook\.\w{2,4}\.make)\.com/`,
];
const WEBHOOK = new RegExp(String.raw`(?:${WEBHOOK_PATHS.join("|")})([\w@/+-]{12}[\w@/+-]*)`, "g");

function findWebhooks(text: string, spans: Span[]): void {
  eachMatch(WEBHOOK, text, ({ 0: whole, 1: path = "", index }) => {
    const end = index + whole.length;
    if (/\d/.test(path) && !/X{8}/i.test(path)) spans.push({ start: end - path.length, end });
  });
}

type Add = (text: string, place: number, spans: Span[]) => unknown;

const addPassword: Add = (text, place, spans) => {
  const value = readValue(text, place);
  const isOne = value.text.length >= 3 && !/^-|[\s;|&]-|\s\//.test(value.text) && !isPlaceholder(value.text);
  if (isOne) addValue(text, value, spans);
};

/** `user:password`, or a key in the user's place. */
const addUserPassword: Add = (text, place, spans) => {
  const value = readValue(text, place);
  const colon = value.text.indexOf(":");
  if (colon < 0) return;
  const [user, password] = [value.text.slice(0, colon), value.text.slice(colon + 1)];
  if (password.length <= 1 && user.length >= 16 && isRandom(user) && !isPlaceholder(user)) {
    spans.push({ start: value.start, end: value.start + colon });
  } else if (!password) addPassword(text, value.end, spans);
  else if (!isPlaceholder(password)) addValue(text, { start: value.start + colon + 1, end: value.end }, spans);
};

/** `-p` is a port or a folder to most programs, so an option counts only after its own. */
const OPTIONS: [programs: string, option: RegExp, add: Add][] = [
  ["curl", /\s(?:-[a-zA-Z]{0,6}[uU] {0,4}|--(?:proxy-)?user[= ] {0,4})/g, addUserPassword],
  ["curl", /\s-b {1,4}/g, addCookies],
  ["https?(?= -)", /\s(?:-a|--auth)[= ]/g, addUserPassword],
  ["(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|sh))?", /\s-p(?=\S)/g, addPassword],
  ["sshpass", /^ -p ?/g, addPassword],
  [
    "(?:docker|podman|registry|az|oc|cf|skopeo) login|mongo(?:sh|dump|restore|export|import)?",
    /\s-p {1,4}/g,
    addPassword,
  ],
  ["twine", /\s-p {1,4}/g, addPassword],
  ["(?:redis|valkey)-cli", /\s-a {1,4}/g, addPassword],
  ["sqlcmd|mosquitto_[ps]ub|(?:un)?zip", /\s-P {1,4}/g, addPassword],
  ["ldap(?:search|add|modify)", /\s-w {1,4}/g, addPassword],
  ["openssl", /\s(?:pass:|-k )/g, addPassword],
  ["gh secret set", /\s(?:-b|--body)[= ]/g, addPassword],
  ["htpasswd", /^ -\w{0,4}b\w{0,4} (?:\S+ ){1,2}(?=\S+\s*$)/g, addPassword],
];
const PROGRAMS = OPTIONS.map(([programs, option, add]) => ({
  name: new RegExp(`^(?:${programs.replace("(?= -)", "")})$`),
  option,
  add,
}));
const PROGRAM = new RegExp(String.raw`\b(?:${OPTIONS.map(([programs]) => programs).join("|")})(?= )`, "g");
const HAS_OPTION = / -[\w-]/;
/** A command's arguments, over lines that end in a backslash. Such a line may have a log's `name |` before it. */
const ARGUMENTS = /^(?:\\ {0,4}\r?\n(?:[^\n|]{1,60}\| {2})?|'[^'\n]*'|"[^"\n]*"|[^\n|;&]|[|;&](?![ |&]))*/;

function findOptions(text: string, spans: Span[]): void {
  eachMatch(PROGRAM, text, ({ 0: program, index }) => {
    const start = index + program.length;
    const ahead = text.slice(start, start + 20 * JUDGED);
    // Up to the next use of the program, which is searched by itself.
    const [args = ""] = ARGUMENTS.exec(ahead.split(` ${program} `, 1)[0] ?? "") ?? [];
    for (const { name, option, add } of PROGRAMS) {
      if (name.test(program))
        eachMatch(option, args, (found) => add(text, start + found.index + found[0].length, spans));
    }
  });
}

const PHRASE = /(bearer|basic) {1,4}([\w+/.~%-]+={0,2})|identified (?:with \w{1,40} )?by (?=\\?['"])/gi;
const HAS_PHRASE = /bearer |basic |identified /i;

function findAfterPhrases(text: string, spans: Span[]): void {
  eachMatch(PHRASE, text, ({ 0: whole, 1: scheme, 2: value = "", index }) => {
    const end = index + whole.length;
    if (scheme) {
      const isBasic = scheme.length === "basic".length;
      const fits = isBasic
        ? /^[A-Za-z\d+/]{12}[A-Za-z\d+/]*=*$/.test(value) && /.[A-Z]/.test(value)
        : value.length >= (/\d/.test(value) ? 12 : 24);
      if (fits && isRandom(value) && !isPlaceholder(value.slice(0, JUDGED)))
        spans.push({ start: end - value.length, end });
    } else addPassword(text, end, spans);
  });
}

/** Programs that read a password from their input. Not `sudo -S sh`, where the shell may get the input and run it. */
const READS_PASSWORD =
  /--password-stdin|passwd --stdin|chpasswd\b|\| ?sudo (?:-k )?-k?S(?!k? (?:\S{0,20}sh|su|-[si])\b(?! -c))/g;
const ECHOED = /\b(?:echo(?: -[ne])?|printf(?: ["']?%s *\n?["']?)?) (?=\S+ ?\|[^|;&\n]*$)/;

function findPiped(text: string, spans: Span[]): void {
  eachMatch(READS_PASSWORD, text, ({ 0: reader, index }) => {
    const add = reader === "chpasswd" ? addUserPassword : addPassword;
    const end = index + reader.length;
    const lead = before(text, end, JUDGED);
    const echo = ECHOED.exec(lead);
    if (echo) add(text, end - lead.length + echo.index + echo[0].length, spans);
    const hereString = /^[^\n|;&<]{0,80}<<< ?/.exec(text.slice(end, end + JUDGED));
    if (hereString) add(text, end + hereString[0].length, spans);
  });
}

/** Go's MySQL address has no scheme: `user:password@tcp(host)/database`. */
const DSN_HOST = /@(?:tcp[46]?|unix)\(/g;

function findDsnPasswords(text: string, spans: Span[]): void {
  eachMatch(DSN_HOST, text, ({ index }) => {
    const [, password = ""] = /\w:(?!\/\/)([^\s:"'`\\]+)$/.exec(before(text, index, JUDGED)) ?? [];
    const start = index - password.length;
    const length = Math.min(password.length, upToNextCommand(`${password}@`).length);
    if (password && !isPlaceholder(password)) addValue(text, { start, end: start + length }, spans);
  });
}

/** Whoever has a signed address can use it. */
const URL_SIGNATURE = /(?:X-(?:Amz|Goog)-|[?&])[Ss]ignature=([\w%+/-]{16,1000})/g;

function findUrlSignatures(text: string, spans: Span[]): void {
  eachMatch(URL_SIGNATURE, text, ({ 0: whole, 1: value = "", index }) => {
    const end = index + whole.length;
    if (isRandom(value) && !isPlaceholder(value.slice(0, JUDGED))) spans.push({ start: end - value.length, end });
  });
}

/** `host:port:database:user:password`, and not the groups of an IPv6 address. */
const PGPASS =
  /:(?:\d{4,5}|\*):(?![\da-f]{1,4}:[\da-f]{1,4}:)(?:[A-Za-z][\w-]{0,62}|\*):(?:[A-Za-z][\w.@-]{0,62}|\*):(?=[^\s:]{3,200}[ \r"]{0,4}(?:\n|$|\}))/g;

export function findCredentials(text: string, spans: Span[]): void {
  if (text.includes("@") && text.includes("://")) findUrlPasswords(text, spans);
  if (text.includes(".com/")) findWebhooks(text, spans);
  if (HAS_OPTION.test(text)) findOptions(text, spans);
  if (HAS_PHRASE.test(text)) findAfterPhrases(text, spans);
  if (text.includes("ignature=")) findUrlSignatures(text, spans);
  if (text.includes("passw") || text.includes("sudo ")) findPiped(text, spans);
  if (text.includes("@")) findDsnPasswords(text, spans);
  if (text.includes(":"))
    eachMatch(PGPASS, text, ({ 0: whole, index }) => addPassword(text, index + whole.length, spans));
}
