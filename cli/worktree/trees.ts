import { type Git, linesOf } from "./git";

/** What a tree holds at a path. The mode is all zeros where it holds nothing. */
export type Entry = { mode: string; id: string };
export type PathEntry = Entry & { path: string };
export type Difference = { path: string; from?: string; before: Entry; after: Entry };

export const SUBMODULE = "160000";
export const isAbsent = ({ mode }: Entry) => Number(mode) === 0;
export const isFile = ({ mode }: Entry) => mode.startsWith("100");
export const isSame = (a: Entry, b: Entry) => a.mode === b.mode && a.id === b.id;
/** `like` is any id of the repository, whose hash function sets the length. */
export const absent = (like: string): Entry => ({ mode: "000000", id: "0".repeat(like.length) });

/** Reads the records of `--raw -z`, and gives what follows them too. */
export function parseRaw(output: string): { differences: Difference[]; rest: string } {
  const differences: Difference[] = [];
  let at = 0;
  const field = () => {
    const start = at;
    at = output.indexOf("\0", start) + 1 || output.length + 1;
    return output.slice(start, at - 1);
  };
  while (output[at] === ":") {
    const [oldMode = "", mode = "", oldId = "", id = "", status = ""] = field().slice(1).split(" ");
    const from = status.startsWith("R") ? field() : undefined;
    differences.push({ from, path: field(), before: { mode: oldMode, id: oldId }, after: { mode, id } });
  }
  return { differences, rest: output.slice(at) };
}

export const DIFF_TREE = ["diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"];

export async function compareTrees(git: Git, before: string, after: string): Promise<Difference[]> {
  return before === after ? [] : parseRaw(await git([...DIFF_TREE, "--no-renames", before, after])).differences;
}

export async function setEntries(git: Git, entries: PathEntry[]): Promise<void> {
  // Removals first, since a file may take a folder's place.
  const ordered = [...entries.filter(isAbsent), ...entries.filter((entry) => !isAbsent(entry))];
  const input = ordered.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join("");
  if (input) await git(["update-index", "-z", "--index-info"], { input });
}

export const emptyTree = async (git: Git) => (await git(["hash-object", "-t", "tree", "--stdin"])).trim();

export const writeTree = async (git: Git) => (await git(["write-tree", "--missing-ok"])).trim();

export async function changeTree(git: Git, tree: string, entries: PathEntry[]): Promise<string> {
  if (entries.length === 0) return tree;
  await git(["read-tree", tree]);
  await setEntries(git, entries);
  return writeTree(git);
}

export const writeBlob = async (git: Git, input: string) =>
  (await git(["hash-object", "-w", "--no-filters", "--stdin"], { input })).trim();

/** An object that is missing has no size. */
export async function sizesOf(git: Git, ids: string[]): Promise<Map<string, number>> {
  const output = await git(["cat-file", "--batch-check"], { input: ids.map((id) => `${id}\n`).join("") });
  const rows = linesOf(output).map((line) => line.split(" "));
  return new Map(rows.flatMap(([id = "", , size]) => (size ? [[id, Number(size)] as const] : [])));
}

export async function readBlobs(git: Git, ids: string[]): Promise<Map<string, string>> {
  const output = await git(["cat-file", "--batch"], { input: [...new Set(ids)].map((id) => `${id}\n`).join("") });
  const blobs = new Map<string, string>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.slice(at, start - 1).split(" ");
    if (size) blobs.set(id, output.slice(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}
