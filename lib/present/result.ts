import type { Run } from "../protocol/runs";
import { clip, head, tail } from "../text/format";
import { plainText } from "./agent-text";
import { withoutMarks } from "./markup";

const READ_CHARS = 4000;
const SENTENCE_CHARS = 200;

/** A heading, a line that is all bold, a rule, or a table's row. */
const NOT_PROSE = /^(?:#{1,6} |\*\*[^*]+\*\*:?$|[-*_=]{3,}$|\|)/;
const LINE_MARK = /^(?:(?:[-*+•]|\d{1,3}[.)]|\[[ x]\]) |(?:>|✅|✓|🎉) ?)+/u;
const LABEL = /^(?:summary|results?|outcome|tl;?dr|status|changes?|final answer): /i;

/** Sentences that are the same whatever was done. */
const STOCK = [
  /^(?:all |that's |it's |i'm |i am )?(?:done|set|finished|complete|fixed|ok(?:ay)?|perfect|great|excellent|good(?: catch)?|sure|success|committed|pushed)$/i,
  /^(?:the |all )?(?:task|work|fix|implementation|changes|commit|everything)s? (?:is |are |was |has been )?(?:now )?(?:done|completed?|successful|in place)(?: successfully)?$/i,
  /^(?:here(?:['’]s| is| are)|below is|let me summari[sz]e|to summari[sz]e)\b.*:$/i,
  /^(?:here(?:['’]s| is) (?:a |the )?(?:\w+ )?summary|summary(?: of (?:the )?changes)?$|(?:key )?changes(?: made)?:?$)/i,
];
/** Words of a sentence that only says that the checks pass, which the line about the proof says better. */
const PASSING_WORDS =
  /\b(?:all|the|everything|\d+|unit|tests?|checks?|lint(?:ing|er)?|types?|typecheck|build|and|is|are|now|still|pass(?:e[sd]|ing)?|clean|green)\b|[\s,.!:()/]/gi;

const isStock = (sentence: string) => STOCK.some((stock) => stock.test(sentence.replace(/[.!\s🎉✅]{1,6}$/u, "")));
const onlySaysPassing = (sentence: string) => sentence.replace(PASSING_WORDS, "") === "";

/** Code keeps its backticks, and an absolute path its last two parts. */
function withoutMarkup(line: string): string {
  return withoutMarks(line).replace(
    /(?<=^|[\s`(])\/(?:home|Users|root|tmp|private|var|srv|workspace)(?:\/[\w.@-]+)+((?:\/[\w.@-]+){2})/g,
    "…$1",
  );
}

function sentencesOf(line: string): string[] {
  // Code is blanked out, so that a full stop in it ends nothing.
  const blanked = line.replace(/`[^`]+`/g, (code) => "x".repeat(code.length));
  const ends = [...blanked.matchAll(/(?<!\b(?:e\.g|i\.e|vs|etc))[.!?] |[。！？]/g)].map((end) => end.index + 1);
  return [0, ...ends].flatMap((from, at) => line.slice(from, ends[at]).trim() || []);
}

/** A line that was wrapped in mid-sentence is joined to the next. */
function linesOutsideCode(markdown: string): string[] {
  const prose = plainText(head(markdown, READ_CHARS))
    .split(/^ {0,8}(?:```|~~~).*$/m)
    .filter((_, at) => at % 2 === 0)
    .join("\n")
    .replace(/(?<=[\p{L},])\n(?=\p{Ll})/gu, " ");
  return prose.split("\n").flatMap((line) => line.replace(/\s+/g, " ").trim() || []);
}

function readable(markdown: string): string[] {
  const lines = linesOutsideCode(markdown);
  const prose = lines.filter((line) => !NOT_PROSE.test(line));
  const headings = lines.filter((line) => line.startsWith("#")).map((line) => line.replace(/^#+ /, ""));
  return [...prose, ...headings].flatMap((line) =>
    sentencesOf(withoutMarkup(line.replace(LINE_MARK, "")).replace(LABEL, "")),
  );
}

function shorten(sentence: string): string {
  const short = clip(sentence.replace(/:$/, "."), SENTENCE_CHARS);
  // A cut inside code would leave its opening backtick showing.
  return short !== sentence && short.split("`").length % 2 === 0 ? `${short}\`` : short;
}

/** The first sentence of an agent's Markdown that says what it did. Only backticks are left, for `<Sentence>`. */
export function firstSentence(markdown: string): string | null {
  const sentences = readable(markdown);
  const telling = sentences.filter((one) => !isStock(one));
  const best = telling.find((one) => !onlySaysPassing(one)) ?? telling[0] ?? sentences[0];
  return best ? shorten(best) : null;
}

/** What an agent that has stopped wants to know: its last question, or else what it says that it did. */
export function lastQuestion(markdown: string): string | null {
  const question = readable(markdown).findLast((one) => /[?？]$/.test(one));
  return question ? shorten(question) : firstSentence(markdown);
}

/** What came of a run, in a sentence. */
export function resultOf({ summary, lastWords, idle }: Pick<Run, "summary" | "lastWords" | "idle">): string | null {
  return firstSentence(summary ?? lastWords ?? idle?.message ?? "");
}

/** An agent's Markdown as plain text, for a preview such as a notification. An opening "Summary" is left out. */
export function plainPreview(markdown: string): string {
  const text = plainText(head(markdown, READ_CHARS)).trim();
  return text
    .replace(/^#{1,6} (?:summary|results?):?\n+/i, "")
    .split("\n")
    .filter((line) => !/^```\w*$/.test(line))
    .map((line) => withoutMarks(line.replace(/^#{1,6} /, "")).replace(/`([^`]+)`/g, "$1"))
    .join("\n");
}

const CLOSING_CHARS = 600;
const COURTESY =
  /\b(?:anything else|any (?:other )?questions|does (?:that|this) (?:help|look|work)|what(?:['’]s)? next)\b/i;

/** What an agent that has ended wants of a person: the need that it stated, or a question that closes its last message. */
export function questionOf({ summary, lastWords, idle }: Pick<Run, "summary" | "lastWords" | "idle">): string | null {
  if (idle?.reason === "needs_person" && idle.message) return lastQuestion(idle.message);
  const afterCode = (lastWords ?? summary ?? "").split(/^ {0,8}(?:```|~~~).*$/m).at(-1) ?? "";
  // Options may follow the question, as a list.
  const paragraphs = tail(afterCode, CLOSING_CHARS)
    .trim()
    .split(/\n\s*\n/);
  const last = paragraphs.findLastIndex((one) => !LINE_MARK.test(one));
  const closing = readable(paragraphs.slice(Math.max(0, last)).join("\n\n"));
  const question = closing.findLast((one) => /[?？]$/.test(one) && !COURTESY.test(one));
  return question ? shorten(question) : null;
}

const OFFER = /^(?:(?:do you )?want me to|would you like|shall I)\b/i;

/** For work that waits for review. A question comes before its result, and a mere offer after. */
export function resultAndQuestion(run: Pick<Run, "summary" | "lastWords" | "idle">): string | null {
  const [result, question] = [resultOf(run), questionOf(run)];
  if (!question) return result;
  return result && result !== question && OFFER.test(question) ? `${result} ${question}` : `It asks: ${question}`;
}
