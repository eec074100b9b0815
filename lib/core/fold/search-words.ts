import type { KnownEvent } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { head } from "@/lib/text/format";
import type { LogEntry } from "../log";
import { readShape } from "../steps/read-step";
import type { Step } from "../steps/step";
import { originTexts } from "./origin";

const MAX_WORD = 64;
const MAX_URL = 300;
/** Indexing a command's first 200 characters and its error line costs half as much as all text, and finds the same runs. */
const STEP_CHARS = 200;
const TEXT_CHARS = 2000;

/** Accents, and the vowel points of Hebrew and Arabic. Other marks, as in Thai or Hindi, tell words apart. */
export const OPTIONAL_MARKS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]";
/** Letters that Unicode does not take apart, as people type them on a keyboard that lacks them. */
export const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const MARK = new RegExp(OPTIONAL_MARKS, "g");
const LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Korean has spaces, but joins its particles to the word before. */
const UNSPACED_SCRIPTS = "Hani Hira Kana Bopo Hang Thai Laoo Khmr Mymr Tibt Yiii Java Bali Lana Tale Talu Tavt".split(
  " ",
);
const UNSPACED = `[${UNSPACED_SCRIPTS.map((script) => `\\p{scx=${script}}`).join("")}]`;
const IN_WORD = "[\\p{L}\\p{M}\\p{N}]";
// Postgres's own parser would keep src/auth/login.test.ts whole.
const WORD = new RegExp(`((?:(?=${UNSPACED})${IN_WORD})+)|(?:(?!${UNSPACED})${IN_WORD})+`, "gu");
/** Finds the same words as `WORD` in a text that is all ASCII, several times as fast. */
const ASCII_WORD = /[a-z\d]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const URL_IN_TEXT = /https?:\/\/[\w.:/~%@+=&-]+/g;

/** Text as search compares it: in lower case, without accents, and with each character in one form. */
export function normalizeForSearch(text: string): string {
  const bare = text.normalize("NFKD").toLowerCase().replace(MARK, "");
  return bare.replace(LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter).normalize("NFC");
}

const bigrams = (chars: string[]) => chars.slice(1).map((char, at) => chars[at] + char);

/** Where no space shows the end of a word, `split` makes words of the characters. */
function plainWords(text: string, split: (chars: string[]) => string[]): string[] {
  return [...text.matchAll(WORD)].flatMap(([word, unspaced]) => (unspaced ? split([...word]) : head(word, MAX_WORD)));
}

const urlWord = (url: string) => url.slice(0, MAX_URL).replace(/[./]$/, "");

/** A link is also one word, so that a search for pull/12 does not find a run with pull/13 and a 12 elsewhere. */
export function wordsToIndex(text: string): string[] {
  const isAscii = !NOT_ASCII.test(text);
  const lower = isAscii ? text.toLowerCase() : normalizeForSearch(text);
  const words = isAscii
    ? (lower.match(ASCII_WORD) ?? []).map((word) => head(word, MAX_WORD))
    : plainWords(lower, (chars) => [...chars, ...bigrams(chars)]);
  return words.concat((lower.match(URL_IN_TEXT) ?? []).map(urlWord));
}

export function wordsToFind(query: string): string[] {
  const lower = normalizeForSearch(query);
  const pullRequests = (lower.match(URL_IN_TEXT) ?? []).flatMap(
    (url) => /^.*\/(?:pull|merge_requests)\/\d+/.exec(url) ?? [],
  );
  const rest = lower.replace(URL_IN_TEXT, (url) => (pullRequests.some((pull) => url.startsWith(pull)) ? " " : url));
  const words = plainWords(rest, (chars) => (chars.length > 1 ? bigrams(chars) : chars));
  return [...new Set([...pullRequests.map(urlWord), ...words])];
}

function textsOf(event: KnownEvent): (string | undefined)[] {
  switch (event.type) {
    case "run.started":
      return [
        event.title,
        event.goal,
        event.task,
        event.repo,
        event.branch,
        event.commit,
        event.url,
        ...originTexts(event),
      ];
    case "run.idle":
      return [event.message];
    case "run.finished":
      return [event.summary];
    case "message":
      return [head(event.text, event.role === "user" ? TEXT_CHARS : STEP_CHARS)];
    case "tool.started":
      return [readShape(event.tool, event.input).label];
    case "effect":
      return [event.summary, event.url, event.commit];
    case "verdict":
      return [event.commit, event.subject, ...(event.evidence ?? []).slice(0, 10).map(({ url }) => url)];
    default:
      return [];
  }
}

/** What a search should find this entry's run by. */
export function searchableText(entry: LogEntry, step: Step | null, verdict: Verdict | null): string {
  if (entry.origin !== "event") return entry.body.type === "run.renamed" ? entry.body.title : "";
  const texts = textsOf(entry.body as KnownEvent).map((text) => head(text ?? "", TEXT_CHARS));
  if (step)
    texts.push(
      ...[step.command ?? step.label, step.path, step.failure?.line].map((text) => head(text ?? "", STEP_CHARS)),
    );
  for (const check of verdict?.checks.filter(({ ok }) => !ok).slice(0, 10) ?? [])
    texts.push(check.name, ...check.failing.slice(0, 10), head(check.output ?? "", STEP_CHARS));
  return texts.join(" ");
}
