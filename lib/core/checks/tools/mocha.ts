import { total } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

const PASSING = /^ *(\d{1,9}) passing \(\d+\w+\)$/;
const ENTRY = /^ {2}(\d{1,9})\) (\S.*)/;
const DEEPEST_SUITE = 12;

/** A failure's title runs over several lines, a suite a line, and ends with a colon. */
function titleAt(lines: string[], index: number, first: string): string | null {
  const parts = [first, ...lines.slice(index + 1, index + DEEPEST_SUITE).map((line) => line.trim())];
  const end = parts.findIndex((part) => part === "" || part.endsWith(":"));
  return parts[end]
    ? parts
        .slice(0, end + 1)
        .join(" › ")
        .slice(0, -1)
    : null;
}

export const readMocha: Reader = (lines) => {
  const start = lines.findIndex((line) => PASSING.test(line));
  const details = lines.slice(start + 1);
  const entries = details.flatMap((line, index) => {
    const entry = ENTRY.exec(line);
    const title = entry && titleAt(details, index, entry[2] ?? "");
    return entry && title ? [{ title, number: Number(entry[1]) }] : [];
  });
  const failing = entries.map((entry) => entry.title);
  if (start < 0) {
    // Mocha prints its counts before the failures, so a tail can lack them. The last entry's number is the count.
    const last = entries.at(-1);
    const isMocha = last && lines.some((line) => /^ +at Context\./.test(line));
    return isMocha ? reading({ tool: "Mocha", kind: "tests", failed: last.number, failing }) : null;
  }
  return reading({
    tool: "Mocha",
    kind: "tests",
    passed: total(lines, PASSING),
    failed: total(lines, /^ *(\d{1,9}) failing$/) ?? 0,
    skipped: total(lines, /^ *(\d{1,9}) pending$/) ?? 0,
    failing,
  });
};
