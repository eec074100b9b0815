import { longRuns } from "./long-runs";
import { before, eachMatch, isRandom, JUDGED, type Span } from "./value";

/** A header or footer, or a run of base64 that is long enough for a whole line of a key. */
const PART = /-----(BEGIN|END) ([A-Z\d ]{1,40})-----|(?<![A-Za-z\d+/])[A-Za-z\d+/]{60}[A-Za-z\d+/]*={0,2}/g;
const longLines = longRuns(/[A-Za-z\d+/]/, 60);
/** The widths of PEM, OpenSSH and MIME. */
const WIDTHS = [64, 70, 76];
/** The most that stands between two lines of a key: a prefix, or an encrypted key's own headers. */
const GAP = 300;
/** How PKCS #1, PKCS #8, SEC 1 and OpenSSH keys begin, and a PEM key that was encoded once more. */
const KEY_START =
  /^\+?(?:MII\w{3}IBA(?:AK|DAN)|MC4CAQAw|MHcCAQEE|MIG[HT]AgEA|b3BlbnNzaC1rZXkt|LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI))/;
/** What may close a line of a key that is a string in source code. */
const LINE_END = String.raw`[ \t\r"'\x60\\,;+)$]{0,12}`;
const ENDS_LINE = new RegExp(String.raw`^${LINE_END}(?:\n|$|\})`);
const LAST_RUN = new RegExp(String.raw`(?<![A-Za-z\d+/])([A-Za-z\d+/]{2,}={0,2})${LINE_END}$`);

/** A path, a hash or a command that was put under a key's header stays in view. */
function isKeyText(run: string): boolean {
  const start = run.slice(0, JUDGED);
  return /[a-z]/.test(start) && start.replace(/[^A-Z]/g, "").length >= start.length / 6 && isRandom(start);
}

/** By chance a line of a key may not look random. It is known by being as wide as the one before, with or without a `+`. */
const goesOn = (run: string, width: number) =>
  width >= 32 && Math.abs(run.length - width) <= 1 && /[A-Z]/.test(run) && /[a-z]/.test(run);

/** A leading `+` stays, since it may be a diff's. */
function addRun(start: number, run: string, spans: Span[]): void {
  spans.push({ start: run.startsWith("+") ? start + 1 : start, end: start + run.length });
}

/** A key's last line is short, so only its place gives it away. */
function addLastLine(start: number, line: string, beforeFooter: boolean, spans: Span[]): void {
  const match = LAST_RUN.exec(line);
  const run = match?.[1] ?? "";
  const isWhole = run.length % 4 === 0 || (run.startsWith("+") && run.length % 4 === 1);
  const isPadded = run.endsWith("=") && isWhole;
  if (match && (isPadded || isKeyText(run) || (beforeFooter && isWhole && /.[A-Z]|[a-z]\d+[a-z]/.test(run)))) {
    addRun(start + match.index, run, spans);
  }
}

function addLineAfter(text: string, end: number, spans: Span[]): void {
  const [rest = "", next] = text.slice(end, end + GAP).split("\n", 2);
  if (next) addLastLine(end + rest.length + 1, next, false, spans);
}

function addLineBefore(text: string, footer: number, spans: Span[]): void {
  const lead = before(text, footer, GAP);
  const lines = lead.split("\n");
  const own = lines.at(-1) ?? "";
  const previous = lines.at(-2) ?? "";
  addLastLine(footer - own.length, own, true, spans);
  addLastLine(footer - own.length - 1 - previous.length, previous, true, spans);
}

/** Adds the lines that follow a header, of any width. Gives the end of the last. */
function addBody(text: string, from: number, spans: Span[]): number {
  for (let [end, width] = [from, 0]; ; ) {
    const [ahead = ""] = text.slice(end, end + GAP).split("-----", 1);
    const line = [...ahead.matchAll(/[A-Za-z\d+/]{16,}/g)].find(
      ([run]) => isKeyText(run) || KEY_START.test(run) || goesOn(run, width),
    );
    if (!line) return end;
    const start = end + line.index;
    end = start + text.slice(start).search(/[^A-Za-z\d+/=]|$/);
    addRun(start, text.slice(start, end), spans);
    width = end - start;
  }
}

function isBodyLine(text: string, start: number, run: string): boolean {
  const fits = WIDTHS.includes(run.length) || (run.startsWith("+") && WIDTHS.includes(run.length - 1));
  const end = start + run.length;
  const isHash = /(?:sha\d{3}-|base64,)$/.test(before(text, start, 8));
  return fits && !isHash && ENDS_LINE.test(text.slice(end, end + 16)) && isKeyText(run);
}

/** Without its header, as grep or a diff's hunk shows it, a key's line is known by its width. */
export function findPrivateKeys(text: string, spans: Span[]): void {
  if (!text.includes("PRIVATE KEY") && longLines(text).length === 0) return;
  /** How far the lines of a certificate or a public key reach. */
  let publicUntil = -1;
  let last = { end: -GAP, width: 0 };
  eachMatch(PART, text, ({ 0: part, 1: edge, 2: label = "", index }) => {
    const end = index + part.length;
    const isPrivate = label.includes("PRIVATE KEY");
    if (edge) {
      publicUntil = edge === "BEGIN" && /CERTIFICATE|PUBLIC|SIGNATURE/.test(label) ? end + GAP : -1;
      if (isPrivate && edge === "END") addLineBefore(text, index, spans);
      if (!isPrivate || edge === "END") return;
      PART.lastIndex = addBody(text, end, spans);
      if (PART.lastIndex > end) addLineAfter(text, PART.lastIndex, spans);
    } else if (index <= publicUntil && !KEY_START.test(part)) publicUntil = end + GAP;
    else if (
      KEY_START.test(part) ||
      isBodyLine(text, index, part) ||
      (index < last.end + GAP && goesOn(part, last.width))
    ) {
      last = { end, width: part.length };
      publicUntil = -1;
      addRun(index, part, spans);
      addLineAfter(text, end, spans);
    }
  });
}
