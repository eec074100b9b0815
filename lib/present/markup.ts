// Tells Markdown's marks from the same characters in a path, a glob or a call. In doubt, they are not marks.

import { webLink } from "./agent-text";

/** Some markup as it was sent, and the rest of its line on either side. */
export interface Source {
  before: string;
  sent: string;
  after: string;
}

const standsAlone = ({ before, after }: Source) =>
  /(?:^|[\s—])[("“]?$/.test(before.slice(-2)) && /^[)"”.,;:!?]{0,9}(?:[\s—]|$)/.test(after);

/** A glob's `**` stands beside a slash or a dot, since beside a letter it means no more than one star. */
export function isBold(source: Source): boolean {
  if (!source.sent.startsWith("**")) return false;
  const inside = source.sent.slice(2, -2);
  // These scripts put no spaces between words.
  if (/^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー，。：]+$/u.test(inside)) return true;
  if (!standsAlone(source) || !/^[\p{L}\p{N}`"“\p{Extended_Pictographic}]/u.test(inside)) return false;
  return /[\p{L}\p{N}`"”).:!?%]$/u.test(inside) && (/[\s`]/.test(inside) || !inside.includes("*"));
}

/** Only a sentence: `*cache*` is a glob, and `_site and build_` are two names. */
export const isItalic = (source: Source) =>
  standsAlone(source) && /^[*_]\p{Lu}\p{L}*[,:]? .*[.!?][*_]$/su.test(source.sent);

const CODE = /`[^`]+`/g;
const MARKED = /\*\*[^*\s][^*]{0,300}\*\*|([*_])\p{Lu}[^*_]{0,300}\1|!?\[([^[\]]{1,300})\]\(([^()]{1,2000})\)/gu;

/** A line of Markdown for where it cannot be rendered. Code keeps its backticks. */
export function withoutMarks(line: string): string {
  const blanked = line.replace(CODE, (code) => `\`${"x".repeat(code.length - 2)}\``);
  let [text, from] = ["", 0];
  for (const { 0: marked, 2: label, 3: address = "", index } of blanked.matchAll(MARKED)) {
    const end = index + marked.length;
    const source = { before: line.slice(0, index), sent: line.slice(index, end), after: line.slice(end) };
    const { before, sent } = source;
    let shown = sent;
    if (label) {
      const isLink = !/[\w/\\\]]/.test(before.slice(-1)) && (webLink(address) || /[./]/.test(address));
      if (isLink) shown = sent.slice(sent.indexOf("[") + 1).slice(0, label.length);
    } else if (isBold(source)) shown = sent.slice(2, -2);
    else if (isItalic(source)) shown = sent.slice(1, -1);
    text += line.slice(from, index) + shown;
    from = end;
  }
  return text + line.slice(from);
}
