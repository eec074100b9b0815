import { parsePatch as parseStrictly, type StructuredPatch } from "diff";
import { withoutCr } from "@/lib/text/line-ends";

export interface DiffLine {
  kind: "context" | "added" | "removed";
  /** Without its sign and its `\n`. The `\r` of a CRLF stays. */
  text: string;
  /** Its number in the file as it was, and as it is. An added line has no `oldLine`, a removed one no `newLine`. */
  oldLine?: number;
  newLine?: number;
  /** The file ends here, without a newline. */
  noNewline?: true;
}

export interface Hunk {
  /** The number of its first line on each side. Where a side has none, of the line that follows. */
  oldStart: number;
  newStart: number;
  /** What follows the second `@@`, such as the enclosing function. */
  heading: string;
  lines: DiffLine[];
}

export interface FilePatch {
  /** Empty where the patch names no file. */
  path: string;
  /** The path before a rename. */
  from?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  oldMode?: string;
  newMode?: string;
  /** Git's ids of the content before and after, from its `index` line. */
  blobs?: { old: string; new: string };
  binary: boolean;
  hunks: Hunk[];
  added: number;
  removed: number;
  /** A hunk has more or fewer lines than it announces, so `hunks` may not be all of the change. */
  damaged: boolean;
  /** This file's part of the patch, headers included. */
  text: string;
}

const HUNK_HEADER = /^@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@ ?/;
const NO_FILE = "/dev/null";

const isGitHeader = (line = "") => line.startsWith("diff --git ");
const areFileNames = (lines: string[], at: number) =>
  lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");

/** The `diff` package throws away a whole patch for one wrong count, so it reads only the headers. */
function readHunk(lines: string[], start: number, header: RegExpExecArray) {
  let [oldLeft, newLeft] = [Number(header[2] ?? 1), Number(header[4] ?? 1)];
  let [oldLine, newLine] = [Number(header[1]) + (oldLeft ? 0 : 1), Number(header[3]) + (newLeft ? 0 : 1)];
  const heading = header.input.slice(header[0].length).trim();
  const hunk: Hunk = { oldStart: oldLine, newStart: newLine, heading, lines: [] };
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? "";
    const [sign, text] = withoutCr(line) === "" ? [" ", line] : [line[0], line.slice(1)];
    const last = hunk.lines.at(-1);
    const isCounted = oldLeft > 0 || newLeft > 0;
    if (sign === "\\" && last) last.noNewline = true;
    else if (!isCounted && (withoutCr(line) === "" || line === "-- " || areFileNames(lines, end))) break;
    else if (sign === "+") hunk.lines.push({ kind: "added", text, newLine: newLine++ });
    else if (sign === "-") hunk.lines.push({ kind: "removed", text, oldLine: oldLine++ });
    else if (sign === " ") hunk.lines.push({ kind: "context", text, oldLine: oldLine++, newLine: newLine++ });
    else break;
    if (sign === " " || sign === "-") oldLeft--;
    if (sign === " " || sign === "+") newLeft--;
  }
  return { hunk, end, damaged: oldLeft !== 0 || newLeft !== 0 };
}

function readHeader(lines: string[]): Partial<StructuredPatch> {
  try {
    return parseStrictly(lines.map(withoutCr).join("\n"))[0] ?? {};
  } catch {
    // Half a header names no file. Its hunks are still read.
    return {};
  }
}

function describeFile(header: string[]) {
  const namesAt = header.findIndex((_, at) => areFileNames(header, at));
  const plain = namesAt < 0 ? {} : readHeader(header.slice(namesAt, namesAt + 2));
  // Git's own lines come first: the package trims a name on a `---` line, and a name may end in a space.
  const git = isGitHeader(header[0]) ? readHeader(namesAt < 0 ? header : header.slice(0, namesAt)) : {};
  const { oldFileName: before = "", newFileName: after = "" } = git.newFileName ? git : plain;
  const isPrefixed = (before === NO_FILE || before.startsWith("a/")) && (after === NO_FILE || after.startsWith("b/"));
  const pathOf = (name: string) => (isPrefixed ? name.slice(2) : name);
  const isAdded = git.isCreate || git.isCopy || plain.oldFileName === NO_FILE;
  const isDeleted = git.isDelete || plain.newFileName === NO_FILE;
  const status = isAdded ? "added" : isDeleted ? "deleted" : git.isRename ? "renamed" : "modified";
  const blobs = /^index (\w+)\.\.(\w+)/.exec(header.find((line) => line.startsWith("index ")) ?? "");
  return {
    ...(blobs && { blobs: { old: blobs[1] ?? "", new: blobs[2] ?? "" } }),
    path: pathOf(after === NO_FILE ? before : after),
    ...(git.isRename && { from: pathOf(before) }),
    status,
    ...(git.oldMode && { oldMode: git.oldMode }),
    ...(git.newMode && { newMode: git.newMode }),
    binary: header.some((line) => line.startsWith("Binary files ") || line.startsWith("GIT binary patch")),
  } as const;
}

function readFile(lines: string[], start: number): { file: FilePatch; end: number } {
  let end = start;
  if (isGitHeader(lines[end])) {
    do end++;
    while (end < lines.length && !startsFile(lines, end));
  }
  if (areFileNames(lines, end)) end += 2;
  const described = describeFile(lines.slice(start, end));
  const file: FilePatch = { ...described, hunks: [], added: 0, removed: 0, damaged: false, text: "" };
  for (let at = end; at < lines.length && !isGitHeader(lines[at]) && !areFileNames(lines, at); ) {
    const header = HUNK_HEADER.exec(lines[at] ?? "");
    if (!header) {
      file.damaged ||= /^[+@]|^-(?!- $)/.test(lines[at] ?? "");
      at++;
      continue;
    }
    const read = readHunk(lines, at, header);
    file.hunks.push(read.hunk);
    for (const { kind } of read.hunk.lines) if (kind !== "context") file[kind]++;
    file.damaged ||= read.damaged;
    at = end = read.end;
  }
  file.text = `${lines.slice(start, end).join("\n")}\n`;
  return { file, end };
}

const startsFile = (lines: string[], at: number) =>
  isGitHeader(lines[at]) || areFileNames(lines, at) || HUNK_HEADER.test(lines[at] ?? "");

/** Git writes a file that became a symlink, or the reverse, as a deletion and an addition of one path. */
function joinParts(first: FilePatch, second: FilePatch): FilePatch {
  return {
    ...first,
    ...second,
    status: "modified",
    blobs: first.blobs && second.blobs && { old: first.blobs.old, new: second.blobs.new },
    binary: first.binary || second.binary,
    hunks: first.hunks.concat(second.hunks),
    added: first.added + second.added,
    removed: first.removed + second.removed,
    damaged: first.damaged || second.damaged,
    text: first.text + second.text,
  };
}

/** Reads a unified diff, git's or a plain one, into its files. It never throws: what is no diff is passed over. */
export function parsePatch(patch: string): FilePatch[] {
  const lines = patch.split("\n");
  if (lines.at(-1) === "") lines.pop();
  const files: FilePatch[] = [];
  for (let at = 0; at < lines.length; ) {
    if (!startsFile(lines, at)) {
      at++;
      continue;
    }
    const { file, end } = readFile(lines, at);
    const previous = files.at(-1);
    const isSecondPart = previous?.path === file.path && previous.status === "deleted" && file.status === "added";
    if (isSecondPart) files[files.length - 1] = joinParts(previous, file);
    else files.push(file);
    at = end;
  }
  return files;
}
