import { maskSecrets } from "@/lib/text/secrets";
import { enclosingTest } from "./read-tests";

const HUNK = /^(@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@)/;
/** Secrets that are known by a line which may be far outside the hunk. */
const NEEDS_WHOLE_FILE = /PRIVATE KEY|\bSecret\b/;

/** `row` is its place in the patch, and `number` in its file. */
interface SideLine {
  row: number;
  number: number;
  text: string;
}

/** The masked text of one side's lines, by their rows. */
function maskSide(shown: SideLine[], file = ""): Map<number, string | undefined> {
  const isWhole = NEEDS_WHOLE_FILE.test(file);
  const masked = maskSecrets(isWhole ? file : shown.map(({ text }) => text).join("\n")).split("\n");
  return new Map(shown.map(({ row, number }, index) => [row, isWhole ? masked[number - 1] : (masked[index] ?? "")]));
}

/**
 * Masks one file's diff, line for line. Each side is masked as the text that it is, with no signs: a secret that spans
 * lines would otherwise be broken up by the other side's lines, or take a sign with it. Only the sender has `file`.
 */
export function maskPatch(patch: string, file?: { before: string; after: string; path: string }): string {
  const testAround = file && enclosingTest(file.path, file.before);
  const [oldLines, newLines]: [SideLine[], SideLine[]] = [[], []];
  let [oldNumber, newNumber, inHunk] = [0, 0, false];
  const rows = patch.split("\n").map((line, row) => {
    const hunk = HUNK.exec(line);
    if (hunk) [oldNumber, newNumber, inHunk] = [Number(hunk[2]), Number(hunk[3]), true];
    if (line.startsWith("diff --git ")) inHunk = false;
    // After a hunk's numbers git quotes the start of an earlier line, which may be half of a secret. The test that the
    // hunk begins in takes its place, since a change far below a test's title is otherwise of no known test.
    if (hunk && testAround) return `${hunk[1]} ${maskSecrets(testAround(oldNumber))}`.trimEnd();
    if (hunk || !inHunk || !/^[ +-]/.test(line)) return file ? line : maskSecrets(line);
    if (line[0] !== "+") oldLines.push({ row, number: oldNumber++, text: line.slice(1) });
    if (line[0] !== "-") newLines.push({ row, number: newNumber++, text: line.slice(1) });
    return line;
  });
  const [oldMasked, newMasked] = [maskSide(oldLines, file?.before), maskSide(newLines, file?.after)];
  const masked = rows.map((line, row) => {
    const text = [newMasked.get(row), oldMasked.get(row)].find((one) => one !== undefined && one !== line.slice(1));
    return text === undefined ? line : line.charAt(0) + text;
  });
  return masked.join("\n");
}
