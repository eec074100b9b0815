import { anyOf } from "./output-lines";

/** FNV-1a. It tells a few dozen texts apart; it guards nothing. */
export function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return sum >>> 0;
}

export const digest = (text: string): string => hash(text).toString(36);

// Every repetition here has a small upper bound, which keeps the pass linear on any text.
const AT_WORD_START = [
  // Dates and times of day
  /\d{4}[-/]\d\d[-/]\d\d[T _]\d\d[:_-]\d\d(?:[:_-]\d\d)?(?:[.,_]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?/,
  /\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?/,
  /1\d{9}(?:\d{3})?(?:\.\d{1,9})?\b/,
  // Durations
  /(?:\d{1,3}m ?)?\d{1,9}(?:\.\d{1,18})? ?(?:[nuµm]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/,
  // Addresses and ids
  /0x[\da-f]{5,16}\b/,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /(?=[\da-f]{7})(?=[a-f]{0,20}\d)(?=\d{0,20}[a-f])[\da-f]{7,64}\b/,
  /(?:req|msg|call|job|run|txn|trace)[_-](?=[a-z]{0,20}\d)[a-z\d]{1,40}\b/,
  /(?=[a-z\d]{10})(?=(?:[a-z]{0,12}\d{1,8}[a-z]){2})[a-z\d]{10,64}\b/,
  /(?:session|process) \d{2,9}\b/,
  /(?:localhost|127\.0\.0\.1):\d{5}\b/,
  // Line and cell numbers
  /lines? \d{1,7}(?:-\d{1,7})?|In ?\[\d{1,5}\]/,
];
const ANYWHERE = [
  // Durations and ids with a name
  /(?:duration|elapsed|took|time)(?:_?ms|_?seconds)?"?[:= ]{1,3}\d{1,12}(?:\.\d{1,18})?(?: ?m?s\b)?/,
  /(?:\b|_|hash|request|trace|message|session|correlation|run|job|call|task)(?:id|pid|seed|nonce)"?[:=# ]{1,12}"?(?=[a-z_-]{0,20}\d)[\w-]{1,64}/,
  // The generated part of a temporary path
  /\/(?:tmp|var\/folders\/[\w+-]{1,9}\/[\w+-]{1,40}\/T)\/(?:pytest-of-\w{1,32}\/)?[\w.-]{1,64}/,
  // A place in a file
  /\.[a-z]{1,5}(?::\d{1,7}(?::\d{1,5})?|\(\d{1,7},\d{1,5}\))/,
];
/** One test for the start of a word spares most places the first list. */
const DRIFT = new RegExp(String.raw`\b(?=\w)(?:${anyOf(AT_WORD_START).source})|${anyOf(ANYWHERE).source}`, "gi");

/** The text without what differs between two goes at the same thing. Counts and values stay: they show progress. */
export function withoutDrift(text: string): string {
  return text
    .replace(DRIFT, "#")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

export const fingerprint = (text: string): string => digest(withoutDrift(text));
