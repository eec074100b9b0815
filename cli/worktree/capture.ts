import fs from "node:fs";
import { join, relative } from "node:path";
import { realFolder } from "@/lib/sdk/repositories";
import { stateFolder } from "@/lib/sdk/state-folder";
import { sha256 } from "@/lib/text/hash";
import { CannotLook, type Git, onDisk, openGit, resolveName, toRaw, toText } from "./git";
import { absent, emptyTree, type PathEntry, SUBMODULE, setEntries, writeBlob, writeTree } from "./trees";

const MIB = 1024 * 1024;
/** A larger file is neither copied nor compared line by line. */
export const MAX_FILE_BYTES = 2 * MIB;
/** Up to here a file is known by its content, and past it by its size and date. */
const MAX_COPIED_BYTES = 16 * MIB;
const MOST_UNCOMMITTED = { files: 10_000, bytes: 256 * MIB };
/** Starts the id that stands for a submodule with uncommitted changes, which no commit names. */
export const UNCOMMITTED_MARK = "0".repeat(12);

/** `head` is empty while the branch has no commit. */
export type Capture = { tree: string; head: string };
type Dirty = { path: string; unstaged: boolean; deleted: boolean };

function copyIndex(git: Git): void {
  const stat = fs.statSync(git.userIndex, { throwIfNoEntry: false });
  const copy = join(git.scratch, "index");
  fs.rmSync(copy, { force: true });
  if (!stat) return;
  fs.copyFileSync(git.userIndex, copy);
  // Git reads again any file as new as the index. Under a later date, an edit in that same second would be missed.
  const seconds = Math.floor(stat.mtimeMs / 1000);
  fs.utimesSync(copy, seconds, seconds);
}

/** Git takes a file that is marked `assume-unchanged` or `skip-worktree` to be as it was, whatever has been written to it. */
async function unmarkFiles(git: Git): Promise<void> {
  const rows = (await git(["ls-files", "-v", "-z"])).split("\0");
  const marked = (tag: RegExp) => rows.filter((row) => tag.test(row)).map((row) => row.slice(2));
  const skipped = marked(/^[Ss] /);
  // So many are a sparse checkout, in which git itself unmarks those that are there.
  const present = skipped.length > MOST_UNCOMMITTED.files ? [] : skipped.filter((path) => statOf(onDisk(git, path)));
  const unmark = (flag: string, paths: string[]) =>
    paths.length > 0 && git(["update-index", flag, "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
  await unmark("--no-assume-unchanged", marked(/^[hs] /));
  await unmark("--no-skip-worktree", present);
}

/** What `git status` lists. It leaves a copy of the user's index as the private one. */
export async function uncommitted(git: Git): Promise<Dirty[]> {
  copyIndex(git);
  await unmarkFiles(git);
  const output = await git(["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=none"]);
  const own = `${toRaw(relative(git.root, realFolder(stateFolder())).replaceAll("\\", "/"))}/`;
  return output
    .split("\0")
    .map((row) => ({
      path: row.slice(3).replace(/\/$/, ""),
      unstaged: row[1] !== " ",
      deleted: row.startsWith("D", 1) && !/^[UD]/.test(row),
    }))
    .filter(({ path }) => path !== "" && !path.startsWith(own));
}

export function statOf(path: Buffer): fs.Stats | undefined {
  try {
    return fs.lstatSync(path);
  } catch {
    return undefined;
  }
}

function isReadable(path: Buffer): boolean {
  try {
    fs.accessSync(path, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** A submodule or another repository inside this one. Null for a linked worktree, which is somebody else's work. */
async function nestedId(git: Git, path: string): Promise<string | null> {
  const folder = join(git.root, toText(path));
  if (!fs.existsSync(join(folder, ".git"))) return null;
  return openGit(folder, git.signal, async (inner) => {
    if (inner.root === git.root || fs.existsSync(join(inner.userIndex, "..", "commondir"))) return null;
    const head = await resolveName(inner, "HEAD");
    const tree = await writeWorkingTree(inner, head || (await writeBlob(inner, "")));
    if (head && tree === (await resolveName(inner, "HEAD^{tree}"))) return head;
    return (UNCOMMITTED_MARK + sha256(tree)).slice(0, tree.length);
  });
}

function refuseHuge(paths: string[]): never {
  const counts = new Map<string, number>();
  for (const [top = ""] of paths.map((path) => path.split("/", 1))) counts.set(top, (counts.get(top) ?? 0) + 1);
  const [most = ""] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  throw new CannotLook(`Too much is neither committed nor ignored. The most files are in ${toText(most)}.`);
}

async function writeWorkingTree(git: Git, anyId: string): Promise<string> {
  const dirty = (await uncommitted(git)).filter(({ unstaged }) => unstaged);
  const present = dirty.filter(({ deleted }) => !deleted).map(({ path }) => path);
  if (present.length > MOST_UNCOMMITTED.files) refuseHuge(present);
  const entries: PathEntry[] = [];
  const copied: string[] = [];
  let bytes = 0;
  for (const { path, deleted } of dirty) {
    const stat = deleted ? undefined : statOf(onDisk(git, path));
    if (stat?.isFile() && (stat.size > MAX_COPIED_BYTES || !isReadable(onDisk(git, path)))) {
      // Padded, so that it is listed as too large like the file that it stands for.
      const standIn = `${stat.size} ${stat.mtimeMs}`.padEnd(MAX_FILE_BYTES + 1, "\0");
      entries.push({ path, mode: "100644", id: await writeBlob(git, standIn) });
    } else if (stat?.isFile() || stat?.isSymbolicLink()) {
      copied.push(path);
      bytes += stat.size;
    } else {
      const id = stat?.isDirectory() ? await nestedId(git, path) : null;
      entries.push({ path, ...(id ? { mode: SUBMODULE, id } : absent(anyId)) });
    }
  }
  if (bytes > MOST_UNCOMMITTED.bytes) refuseHuge(copied);
  await setEntries(git, entries);
  const input = copied.map((path) => `${path}\0`).join("");
  if (input) await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  return writeTree(git);
}

/** The files as they are now, as the tree that `git add -A` would give. */
export async function capture(git: Git): Promise<Capture> {
  const head = await resolveName(git, "HEAD");
  return { head, tree: await writeWorkingTree(git, head || (await emptyTree(git))) };
}
