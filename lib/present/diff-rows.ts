import { diffArrays } from "diff";
import type { DiffLine, Hunk } from "@/lib/core/changes/parse-patch";
import { withoutCr } from "@/lib/text/line-ends";

export interface DiffRow extends DiffLine {
  /** Its place among the file's rows. */
  index: number;
  /** The line that it replaces, or that replaces it. */
  counterpart?: string;
  /** It ends in CRLF, in a file where other lines do not. */
  showsCrlf?: boolean;
  /** Lines are left out before it. Holds the next hunk's heading, which may be empty. */
  gap?: string;
}

/** How many added lines are tried as the successor of a removed one. */
const LOOKAHEAD = 6;
const MAX_WORD_EDITS = 40;
const MAX_MARKED_LENGTH = 2000;
/** Lines with less in common than this are different lines, and marks would only be noise. */
const LEAST_SHARED = 0.4;
const WORDS = /[\p{L}\p{M}\p{N}_]+|./gsu;

/** The share of two lines that is their common start and end. */
function likeness(first: string, second: string): number {
  const [a, b] = [first.trim(), second.trim()];
  if (a === b) return 1;
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return (2 * (start + end)) / (a.length + b.length);
}

function pairLines(removed: DiffRow[], added: DiffRow[]): void {
  let next = 0;
  for (const old of removed) {
    const candidates = added.slice(next, next + (removed.length === added.length ? 1 : LOOKAHEAD));
    const scores = candidates.map(({ text }) => likeness(old.text, text));
    const best = Math.max(...scores);
    const match = candidates[scores.indexOf(best)];
    if (!match || (best < LEAST_SHARED && removed.length !== added.length)) continue;
    [old.counterpart, match.counterpart] = [match.text, old.text];
    next += scores.indexOf(best) + 1;
  }
}

export function diffRows(hunks: Hunk[]): DiffRow[] {
  const rows: DiffRow[] = [];
  for (const { lines, heading } of hunks) {
    let block = { removed: [] as DiffRow[], added: [] as DiffRow[] };
    for (const [at, line] of lines.entries()) {
      const row: DiffRow = { ...line, index: rows.length, ...(at === 0 && rows.length > 0 && { gap: heading }) };
      rows.push(row);
      if (line.kind !== "context") block[line.kind].push(row);
      if (line.kind === "added" && lines[at + 1]?.kind !== "added") pairLines(block.removed, block.added);
      if (line.kind === "context" || (line.kind === "added" && lines[at + 1]?.kind !== "added"))
        block = { removed: [], added: [] };
    }
  }
  if (rows.some(({ text, noNewline }) => !noNewline && !text.endsWith("\r")))
    for (const row of rows) if (row.kind !== "context" && row.text.endsWith("\r")) row.showsCrlf = true;
  return rows;
}

export interface Piece {
  text: string;
  changed: boolean;
}

function changedWords({ kind, text, counterpart }: DiffRow): Piece[] | null {
  if (counterpart === undefined || text.length + counterpart.length > MAX_MARKED_LENGTH) return null;
  const [own, other] = [withoutCr(text), withoutCr(counterpart)];
  const [old, next] = kind === "added" ? [other, own] : [own, other];
  const changes = diffArrays(old.match(WORDS) ?? [], next.match(WORDS) ?? [], { maxEditLength: MAX_WORD_EDITS });
  if (!changes) return null;
  const pieces = changes
    .filter((change) => !change[kind === "added" ? "removed" : "added"])
    .map(({ value, added, removed }) => ({ text: value.join(""), changed: added || removed }));
  const ink = (words: string) => words.replace(/\s/g, "").length;
  const shared = ink(pieces.map((piece) => (piece.changed ? "" : piece.text)).join(""));
  return 2 * shared >= LEAST_SHARED * (ink(own) + ink(other)) ? pieces : null;
}

const showSpace = (text: string) => text.replaceAll(" ", "·").replaceAll("\t", "→");

/** A line's text with its changed words marked. Space is drawn where it is all that changed, or ends a changed line. */
export function piecesOf(row: DiffRow): Piece[] {
  const text = withoutCr(row.text);
  if (row.kind === "context") return [{ text, changed: false }];
  const pieces = changedWords(row) ?? [{ text, changed: false }];
  const last = pieces.at(-1);
  if (last && (last.changed || pieces.length === 1)) {
    const kept = last.text.trimEnd();
    pieces.splice(-1, 1, { ...last, text: kept }, { text: last.text.slice(kept.length), changed: true });
  }
  const isOnlySpace = pieces.every((piece) => !piece.changed || piece.text.trim() === "");
  const shown = pieces.filter((piece) => piece.text !== "");
  return shown.map((piece, at) => {
    const isDrawn = piece.changed && piece.text.trim() === "" && (isOnlySpace || at === shown.length - 1);
    return isDrawn ? { ...piece, text: showSpace(piece.text) } : piece;
  });
}
