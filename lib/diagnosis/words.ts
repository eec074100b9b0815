import type { KnownEvent } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { head } from "@/lib/protocol/text";
import type { LogEntry } from "./log";
import { readShape } from "./steps/read-step";
import type { Step } from "./steps/step";

const MAX_WORD = 64;
const MAX_URL = 300;
/** Indexing a command's first 200 characters and its error line costs half as much as all text, and finds the same runs. */
const STEP_CHARS = 200;
const TEXT_CHARS = 2000;

// Scripts without spaces are indexed by character. Postgres's own parser would keep src/auth/login.test.ts whole.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
const URL_IN_TEXT = /https?:\/\/[\w.:/~%@+=&-]+/g;

const plainWords = (text: string) => (text.match(WORD) ?? []).map((word) => head(word, MAX_WORD));
const urlWord = (url: string) => url.slice(0, MAX_URL).replace(/[./]$/, "");

/** A link is also one word, so that a search for pull/12 does not find a run with pull/13 and a 12 elsewhere. */
export function wordsToIndex(text: string): string[] {
  const lower = text.toLowerCase();
  return [...plainWords(lower), ...(lower.match(URL_IN_TEXT) ?? []).map(urlWord)];
}

export function wordsToFind(query: string): string[] {
  const lower = query.toLowerCase();
  const pullRequests = (lower.match(URL_IN_TEXT) ?? []).flatMap(
    (url) => /^.*\/(?:pull|merge_requests)\/\d+/.exec(url) ?? [],
  );
  const rest = lower.replace(URL_IN_TEXT, (url) => (pullRequests.some((pull) => url.startsWith(pull)) ? " " : url));
  return [...new Set([...pullRequests.map(urlWord), ...plainWords(rest)])];
}

function textsOf(event: KnownEvent): (string | undefined)[] {
  switch (event.type) {
    case "run.started":
      return [event.title, event.goal, event.task, event.repo, event.branch, event.commit, event.url];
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
  if (entry.origin !== "event") return "";
  const failed = (verdict?.checks ?? []).filter((check) => !check.ok).slice(0, 10);
  return [
    ...textsOf(entry.body as KnownEvent).map((text) => head(text ?? "", TEXT_CHARS)),
    ...(step
      ? [step.command ?? step.label, step.path, step.failure?.line].map((text) => head(text ?? "", STEP_CHARS))
      : []),
    ...failed.flatMap((check) => [check.name, ...check.failing.slice(0, 10), head(check.output ?? "", STEP_CHARS)]),
  ].join(" ");
}
