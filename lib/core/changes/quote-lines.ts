import type { QuotedLines } from "@/lib/protocol/runs";
import { clip } from "@/lib/text/format";
import type { DiffLine } from "./parse-patch";

export const MAX_QUOTED = 8;
/** Patterns see no more of a line than this, which bounds their cost on a minified file. */
const MAX_READ = 400;

export const codeOf = (line: DiffLine) => line.text.slice(0, MAX_READ).trim();

export const indentOf = (line: DiffLine) => line.text.length - line.text.trimStart().length;

/** Some lines of a hunk, in its order. */
export function quoteLines(hunk: DiffLine[], lines: DiffLine[]): QuotedLines["quoted"] {
  const wanted = new Set(lines.slice(0, MAX_QUOTED));
  return hunk
    .filter((line) => wanted.has(line))
    .map(({ kind, text, oldLine, newLine }) => ({
      kind,
      number: newLine ?? oldLine ?? null,
      text: clip(text.trimEnd(), 160),
    }));
}
