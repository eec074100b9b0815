import { stripAnsi } from "@/lib/text/ansi";
import { head } from "@/lib/text/format";

/** Cutting long lines keeps the time of every pattern linear in the size of the output. */
const LINE_CHARS = 400;

/** Output as a terminal would have shown it: no colours, no BOM, any line ending. */
export function plainLines(output: string): string[] {
  return stripAnsi(output)
    .split(/\r{0,2}\n|\r/)
    .map((line) =>
      head(line, LINE_CHARS)
        .replace(/^\uFEFF/, "")
        .trimEnd(),
    );
}

export function matches(lines: string[], pattern: RegExp): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (const line of lines) {
    const match = pattern.exec(line);
    if (match) found.push(match);
  }
  return found;
}

/** The first group of each line that matches. */
export const captures = (lines: string[], pattern: RegExp) => matches(lines, pattern).map((match) => match[1] ?? "");

export const has = (lines: string[], pattern: RegExp) => lines.some((line) => pattern.test(line));

export const sum = (values: (number | string | undefined)[]) =>
  values.reduce<number>((total, value) => total + Number(value ?? 0), 0);

/** Adds up the first group of each line that matches. Null when none does. */
export function total(lines: string[], pattern: RegExp): number | null {
  const found = captures(lines, pattern);
  return found.length > 0 ? sum(found) : null;
}

/** Reads summaries such as "2 failed, 3 passed" and adds up the counts of the given words. */
export function tally(summaries: string[], ...words: string[]): number {
  const pairs = summaries.flatMap((summary) => [...summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)]);
  return sum(pairs.filter((pair) => words.includes(pair[2] ?? "")).map((pair) => pair[1]));
}

export const indentOf = (line: string) => line.length - line.trimStart().length;
