import { maskPatch } from "@/lib/core/changes/mask-patch";
import type { ChangedFile } from "@/lib/protocol/changes";
import { MAX_FILE_BYTES, UNCOMMITTED_MARK } from "./capture";
import { type Git, toText } from "./git";
import { isSensitive } from "./sensitive";
import {
  absent,
  changeTree,
  DIFF_TREE,
  type Difference,
  isAbsent,
  parseRaw,
  readBlobs,
  SUBMODULE,
  sizesOf,
} from "./trees";

const MIB = 1024 * 1024;
/** docs/reference/reviews.md states these. */
const CAPS = { files: 3000, filePatchBytes: MIB, patchBytes: 4 * MIB, readBytes: 64 * MIB };

/** `patch` is masked, and null when no file has any content to show. */
export type Changes = { files: ChangedFile[]; truncated?: true; patch: string | null };
type Change = Difference & { file: ChangedFile };

const DIFF = [...DIFF_TREE, "-M", "-l1000", "--no-ext-diff", "--no-textconv"];
const settings = [`core.bigFileThreshold=${MAX_FILE_BYTES}`];
const NUMSTAT = /(\d+|-)\t(?:(\d+)|-)\t(?:\0[^\0]*\0)?[^\0]*\0/g;

const blobsOf = ({ before, after }: Difference) =>
  [before, after].filter((entry) => !isAbsent(entry) && entry.mode !== SUBMODULE).map(({ id }) => id);

function statusOf({ from, before, after }: Difference): string {
  if (from !== undefined) return "renamed";
  if (isAbsent(before)) return "added";
  return isAbsent(after) ? "deleted" : "modified";
}

async function listChanges(git: Git, base: string, tree: string): Promise<Change[]> {
  const { differences, rest } = parseRaw(await git([...DIFF, "--numstat", base, tree], { settings }));
  const counts = [...rest.matchAll(NUMSTAT)];
  return differences.map((difference, index) => {
    const [, added, removed] = counts[index] ?? [];
    const file: ChangedFile = {
      path: toText(difference.path),
      status: statusOf(difference),
      ...(difference.from !== undefined && { from: toText(difference.from) }),
      ...(removed ? { added: Number(added), removed: Number(removed) } : { omitted: "binary" }),
    };
    return { ...difference, file };
  });
}

async function markGenerated(git: Git, changes: Change[]): Promise<void> {
  const input = changes.map(({ path }) => `${path}\0`).join("");
  const fields = (await git(["check-attr", "-z", "--stdin", "linguist-generated"], { input })).split("\0");
  for (const [index, { file }] of changes.entries())
    if (["set", "true"].includes(fields[3 * index + 2] ?? "")) file.generated = true;
}

async function markOmitted(git: Git, changes: Change[], withheld: Set<string>): Promise<void> {
  const sizes = await sizesOf(git, changes.flatMap(blobsOf));
  let read = 0;
  for (const change of changes) {
    const { file } = change;
    const bytes = blobsOf(change).map((id) => sizes.get(id) ?? 0);
    const total = bytes.reduce((sum, size) => sum + size, 0);
    const isWithheld = file.status === "added" && withheld.has(change.path);
    if (isWithheld || isSensitive(file.path) || isSensitive(file.from ?? "")) file.omitted = "sensitive";
    else if (bytes.some((size) => size > MAX_FILE_BYTES)) file.omitted = "too_large";
    else if (file.omitted) continue;
    else if (process.env.LOOPWATCH_DIFFS === "0") file.omitted = "diffs_off";
    else if (read + total > CAPS.readBytes) file.omitted = "too_large";
    else read += total;
  }
}

/** Each file's part of the diff, by its path. */
async function readPatches(git: Git, base: string, tree: string): Promise<Map<string, string>> {
  const { differences, rest } = parseRaw(await git([...DIFF, "-p", "-U3", base, tree], { settings }));
  const parts: string[] = [];
  // Not the `m` flag, for which a carriage return inside a line would start a new one.
  for (const part of rest.slice(1).split(/(?<=\n)(?=diff --git )/)) {
    // A file that became a symbolic link has two parts under one heading.
    const isSecond = parts.at(-1)?.startsWith(part.slice(0, part.indexOf("\n") + 1));
    parts.push(isSecond ? parts.pop() + part : part);
  }
  return new Map(differences.map(({ path }, index) => [path, parts[index] ?? ""]));
}

async function writePatch(git: Git, base: string, shown: Change[]): Promise<string> {
  // Compared with a tree that has only these changes, git never prints what is left out.
  const entries = shown.flatMap(({ path, from, after }) => [
    ...(from === undefined ? [] : [{ path: from, ...absent(after.id) }]),
    { path, ...after },
  ]);
  const patches = await readPatches(git, base, await changeTree(git, base, entries));
  const blobs = await readBlobs(git, shown.flatMap(blobsOf));
  const texts = new Map<Change, string>();
  const size = ({ path }: Change) => patches.get(path)?.length ?? 0;
  let bytes = 0;
  // Smallest first, so that a few huge files do not crowd out the rest.
  for (const change of shown.toSorted((a, b) => size(a) - size(b))) {
    const patch = patches.get(change.path) ?? "";
    bytes += patch.length;
    if (patch.includes("\0")) change.file.omitted = "binary";
    else if (patch.length > CAPS.filePatchBytes || bytes > CAPS.patchBytes) change.file.omitted = "too_large";
    else {
      const [before = "", after = ""] = [change.before, change.after].map(({ id }) => toText(blobs.get(id) ?? ""));
      const named = toText(patch).replace(UNCOMMITTED_SUBMODULE, "$1Subproject with uncommitted changes");
      texts.set(change, maskPatch(named, { before, after, path: change.file.from ?? change.file.path }));
    }
  }
  return shown.map((change) => texts.get(change) ?? "").join("");
}

const UNCOMMITTED_SUBMODULE = new RegExp(`^([+-])Subproject commit ${UNCOMMITTED_MARK}\\w+`, "gm");

/** How one tree or commit differs from another, in the form that may leave the machine. New files in `withheld` are only named. */
export async function describeChanges(git: Git, base: string, tree: string, withheld: string[] = []): Promise<Changes> {
  const all = await listChanges(git, base, tree);
  if (all.length === 0) return { files: [], patch: null };
  const changes = all.slice(0, CAPS.files);
  await Promise.all([markGenerated(git, changes), markOmitted(git, changes, new Set(withheld))]);
  const shown = changes.filter(({ file }) => !file.omitted);
  const patch = shown.length > 0 ? await writePatch(git, base, shown) : "";
  const files = changes.map(({ file }) => file);
  const isCut = all.length > files.length || files.some(({ omitted }) => omitted === "too_large");
  return { files, patch: patch || null, ...(isCut && { truncated: true }) };
}
