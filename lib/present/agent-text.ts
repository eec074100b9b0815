import { stripAnsi } from "@/lib/text/ansi";

/** Controls but tab and newline, characters with no shape, those that change direction, and spaces that are not one. */
const HIDDEN = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;
const DIRECTION = /[\u202a-\u202e\u2066-\u2069]/g;

const codeOf = (char: string) => `⟨U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;

export const hasHidden = (text: string) => HIDDEN.test(text);

/** The text in pieces: plain ones at even places, and at odd places the name of a character that would not show. */
export const revealHidden = (text: string) => text.split(HIDDEN).map((piece, at) => (at % 2 ? codeOf(piece) : piece));

/** For prose and output: no terminal colours, and nothing that turns the text around. */
export const plainText = (text: string) => stripAnsi(text).replace(/\r\n?/g, "\n").replace(DIRECTION, codeOf);

/** A run's title often comes from a prompt in Markdown, and is shown without its backticks. */
export const plainTitle = (title: string) => plainText(title).replaceAll("`", "") || title;

/** The address if it is a web page's, else null. */
export function webLink(url: string | null | undefined): string | null {
  return url && /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).href : null;
}
