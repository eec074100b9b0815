// What changed between two snapshots, from their patches alone. Both start from the run's base, and every line that
// either touches is in one of them, so the stretches that can differ are known in full on both sides.
import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { FileChange } from "@/lib/protocol/changes";
import type { ReadFile } from "./file-changes";
import type { DiffLine, Hunk } from "./parse-patch";

/** Comparing costs the square of the lines that differ. Past this, the file's whole change is shown. */
const MAX_EDITS = 1500;

export interface Snapshot {
  base: string | null;
  truncated: boolean;
  files: ReadFile[];
}

const written = ({ text, noNewline }: DiffLine) => (noNewline ? text : `${text}\n`);
const sideOf = (hunk: Hunk, without: DiffLine["kind"]) => hunk.lines.filter(({ kind }) => kind !== without);
const oldEnd = (hunk: Hunk) => hunk.oldStart + sideOf(hunk, "added").length;

/** The base's lines that the hunks show, by number. Null where they disagree, and so have different bases. */
function knownLines(hunks: Hunk[]): Map<number, string> | null {
  const known = new Map<number, string>();
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    if (line.oldLine === undefined) continue;
    if ((known.get(line.oldLine) ?? written(line)) !== written(line)) return null;
    known.set(line.oldLine, written(line));
  }
  return known;
}

/** Stretches of the base that are known without a gap, each with the hunks that lie in it. */
function stretchesOf(hunks: Hunk[]) {
  const stretches: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.oldStart - b.oldStart)) {
    const last = stretches.at(-1);
    if (last && hunk.oldStart <= last.end) {
      last.end = Math.max(last.end, oldEnd(hunk));
      last.hunks.push(hunk);
    } else stretches.push({ start: hunk.oldStart, end: oldEnd(hunk), hunks: [hunk] });
  }
  return stretches;
}

function applyHunks(known: Map<number, string>, start: number, end: number, hunks: Hunk[]): string[] {
  const lines: string[] = [];
  let at = start;
  for (const hunk of hunks) {
    for (; at < hunk.oldStart; at++) lines.push(known.get(at) ?? "");
    for (const line of sideOf(hunk, "removed")) lines.push(written(line));
    at = Math.max(at, oldEnd(hunk));
  }
  for (; at < end; at++) lines.push(known.get(at) ?? "");
  return lines;
}

function compareHunks(before: Hunk[], after: Hunk[]): StructuredPatchHunk[] | null {
  const known = knownLines([...before, ...after]);
  if (!known) return null;
  const earlier = new Set(before);
  const result: StructuredPatchHunk[] = [];
  let [oldShift, newShift] = [0, 0];
  for (const { start, end, hunks } of stretchesOf([...before, ...after])) {
    const applied = (isEarlier: boolean) => {
      const own = hunks.filter((hunk) => earlier.has(hunk) === isEarlier);
      return applyHunks(known, start, end, own);
    };
    const [old, next] = [applied(true), applied(false)];
    const maxEditLength = old.length > 0 && next.length > 0 ? MAX_EDITS : old.length + next.length;
    const found = structuredPatch("", "", old.join(""), next.join(""), "", "", { context: 3, maxEditLength });
    if (!found) return null;
    for (const hunk of found.hunks) {
      const [oldStart, newStart] = [hunk.oldStart + start - 1 + oldShift, hunk.newStart + start - 1 + newShift];
      result.push({ ...hunk, oldStart, newStart });
    }
    oldShift += old.length - (end - start);
    newShift += next.length - (end - start);
  }
  return result;
}

/** The file's path at the run's start, and in its snapshot. Null where it does not exist. */
const originOf = ({ change }: ReadFile) => (change.status === "added" ? null : (change.from ?? change.path));
const placeOf = ({ change }: ReadFile) => (change.status === "deleted" ? null : change.path);
const identityOf = (file: ReadFile) => JSON.stringify([originOf(file) === null, originOf(file) ?? placeOf(file)]);

const isWhole = ({ change, parsed }: ReadFile) =>
  change.patch !== null &&
  parsed?.damaged === false &&
  parsed.added >= change.added &&
  parsed.removed >= change.removed;

const editsOf = ({ parsed }: ReadFile) =>
  JSON.stringify(parsed?.hunks.flatMap(({ lines }) => lines.flatMap((line) => editOf(line))));
const editOf = (line: DiffLine) => (line.kind === "context" ? [] : line.kind + written(line));

/** Git abbreviates an id more or less, as the repository grows. */
const isSameBlob = (a?: string, b?: string) => (a && b ? a.startsWith(b) || b.startsWith(a) : undefined);

interface Pair {
  before?: ReadFile;
  after?: ReadFile;
  /** `after`, or else `before`. */
  latest: ReadFile;
}

/** A snapshot that does not list a file has it as it was at the start. */
const pathsOf = ({ before, after, latest }: Pair) => ({
  oldPath: before ? placeOf(before) : originOf(latest),
  newPath: after ? placeOf(after) : originOf(latest),
});

function describe(pair: Pair): FileChange {
  const { oldPath, newPath } = pathsOf(pair);
  const isMoved = oldPath !== null && newPath !== null && oldPath !== newPath;
  return {
    ...pair.latest.change,
    path: newPath ?? oldPath ?? "",
    status: oldPath === null ? "added" : newPath === null ? "deleted" : isMoved ? "renamed" : "modified",
    from: isMoved ? oldPath : null,
    ...(!pair.after && { reverted: true }),
  };
}

function modesOf({ before, after }: Pair) {
  const original = before?.parsed?.oldMode ?? after?.parsed?.oldMode;
  return { oldMode: before?.parsed?.newMode ?? original, newMode: after?.parsed?.newMode ?? original };
}

/** Null where nothing differs. */
function withHunks(pair: Pair, hunks: StructuredPatchHunk[]): FileChange | null {
  const { omitted: _, ...change } = describe(pair);
  const { path, from, status } = change;
  const modes = modesOf(pair);
  const isSameMode = status !== "added" && status !== "deleted" && modes.oldMode === modes.newMode;
  if (status === "modified" && isSameMode && hunks.length === 0) return null;
  const patch = formatPatch({
    ...{ isGit: true, isCreate: status === "added", isDelete: status === "deleted", isRename: status === "renamed" },
    ...(!isSameMode && modes),
    oldFileName: status === "added" ? "/dev/null" : `a/${from ?? path}`,
    newFileName: status === "deleted" ? "/dev/null" : `b/${path}`,
    ...{ oldHeader: undefined, newHeader: undefined, hunks },
  });
  const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return { ...change, added: count("+"), removed: count("-"), patch };
}

function inexact(pair: Pair): FileChange {
  if (pair.after) return { ...pair.after.change, inexact: true };
  const { omitted = "not_sent" } = pair.latest.change;
  return { ...describe(pair), added: 0, removed: 0, patch: null, omitted, inexact: true };
}

function compareFile(pair: Pair, reviewed: Snapshot, current: Snapshot): FileChange | null {
  const { before, after, latest } = pair;
  const { oldPath, newPath } = pathsOf(pair);
  if (oldPath === null && newPath === null) return null;
  if (!before) return reviewed.truncated ? inexact(pair) : latest.change;
  if (!after && current.truncated) return inexact(pair);

  const [oldBlobs, newBlobs] = [before.parsed?.blobs, after?.parsed?.blobs];
  const isSameContent = isSameBlob(oldBlobs?.new, newBlobs?.new);
  if (isSameContent) return withHunks(pair, []);
  if (!after && !isWhole(before) && before.change.omitted && reviewed.base === current.base)
    return { ...describe(pair), added: before.change.removed, removed: before.change.added };
  if (!isWhole(before) || (after && !isWhole(after))) return inexact(pair);

  const isSameOrigin =
    isSameBlob(oldBlobs?.old, newBlobs?.old) ?? (reviewed.base === current.base || !originOf(before));
  // The base moves when the run pulls. The same edits to a newer file are no news.
  if (!isSameOrigin) return after && editsOf(before) === editsOf(after) ? withHunks(pair, []) : inexact(pair);
  const hunks = compareHunks(before.parsed?.hunks ?? [], after?.parsed?.hunks ?? []);
  // Two different secrets look alike once they are masked.
  if (!hunks || (hunks.length === 0 && isSameContent === false && newPath && oldPath)) return inexact(pair);
  return withHunks(pair, hunks);
}

/** The files that differ between the reviewed snapshot and the current one. */
export function interdiff(reviewed: Snapshot, current: Snapshot): FileChange[] {
  const unpaired = new Map(reviewed.files.map((file) => [identityOf(file), file]));
  const pairs = current.files.map((after): Pair => {
    const before = unpaired.get(identityOf(after));
    unpaired.delete(identityOf(after));
    return { before, after, latest: after };
  });
  for (const before of unpaired.values()) pairs.push({ before, latest: before });

  // Git may call a file renamed in one snapshot and new in the other. One path is then in two pairs.
  const byPath = new Map<string, FileChange>();
  const currentAt = new Map(current.files.map((file) => [file.change.path, file.change]));
  for (const pair of pairs) {
    const change = compareFile(pair, reviewed, current);
    if (!change) continue;
    const rival = byPath.get(change.path);
    const kept = rival && (currentAt.get(change.path) ?? (change.status === "deleted" ? rival : change));
    byPath.set(change.path, kept ? { ...kept, inexact: true } : change);
  }
  return [...byPath.values()];
}
