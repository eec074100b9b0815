import fs from "node:fs";
import { join } from "node:path";
import { currentBranch, type Git, linesOf, resolveName, toBytes, toText } from "./git";
import {
  changeTree,
  compareTrees,
  type Entry,
  emptyTree,
  isFile,
  isSame,
  type PathEntry,
  readBlobs,
  writeBlob,
} from "./trees";

/** Where HEAD stood when a run began. `reflog` is its latest entries then, which mark that moment in the reflog. */
export type Position = { head: string; branch: string; reflog: string[]; at: number };

type Move = { id: string; action: string; authored: string };
type Commit = { id: string; parents: string[] };

const MARK_ENTRIES = 5;
const MOST_ENTRIES = 5000;
/** Entries of the reflog that move HEAD to a commit which was already there. */
const ARRIVES =
  /^(?:checkout|reset|clone|branch):|^initial pull|^(?:pull|merge)\b.*: fast-forward|^(?:rebase|pull)\b.*\((?:start|finish|abort|reset)\):|^rebase[^:]*: (?:fast-forward|checkout )/i;
/** A rebase copies a commit, which stays whoever's it was. */
const COPIES = /^(?:rebase|pull)\b.*\((?:pick|continue)\):/;

const MERGES_BRANCH = /^merge (\S+):|^commit \(merge\): Merge branch '([^']+)'(?! of )/;
const SHARED_BRANCH = /^(?:main|master|trunk|dev|develop|FETCH_HEAD)$|@\{|^refs\/remotes\//;

const readReflog = async (git: Git, count: number) =>
  linesOf(
    await git(["log", "-g", `-${count}`, "--date=unix", "--format=%H%x00%gs%x00%at %ae %s%x00%gd", "HEAD", "--"], {
      mayFail: true,
    }),
  );

export async function positionOf(git: Git, head: string): Promise<Position> {
  const [branch, reflog] = await Promise.all([currentBranch(git), readReflog(git, MARK_ENTRIES)]);
  return { head, branch, reflog, at: Date.now() };
}

/** How HEAD has moved in this worktree since, oldest first. Null if the reflog is off or has been expired. */
async function movesSince(git: Git, { reflog: mark }: Position): Promise<Move[] | null> {
  const entries = await readReflog(git, MOST_ENTRIES);
  const count = mark.length ? entries.findIndex((_, at) => mark.every((one, i) => entries[at + i] === one)) : Infinity;
  if (count <= 0 || entries.length === 0) return null;
  const fields = entries.slice(0, count).map((entry) => entry.split("\0"));
  return fields.map(([id = "", action = "", authored = ""]) => ({ id, action, authored })).reverse();
}

/** Remote branches cannot tell whose a commit is, since the run may have pushed its own. The reflog can. */
function commitsMadeBy(moves: Move[]): Set<string> {
  const [ids, authorships] = [new Set<string>(), new Set<string>()];
  for (const { id, action, authored } of moves) {
    if (ARRIVES.test(action) || (COPIES.test(action) && !authorships.has(authored))) continue;
    ids.add(id);
    authorships.add(authored);
  }
  return ids;
}

/**
 * New commits on local side branches that the run merged. A subagent's work in a worktree of its own arrives so, and to
 * show a neighbour's work by mistake is safer than to hide that.
 */
async function mergedFromSideBranches(git: Git, moves: Move[], start: Position): Promise<string[]> {
  const merged: string[] = [];
  for (const [at, { id, action }] of moves.entries()) {
    const branch = MERGES_BRANCH.exec(action)?.slice(1).find(Boolean);
    if (!branch || SHARED_BRANCH.test(branch) || (await resolveName(git, `refs/remotes/${branch}`))) continue;
    const since = `--max-age=${Math.floor(start.at / 1000)}`;
    merged.push(...linesOf(await git(["rev-list", since, id, `^${moves[at - 1]?.id ?? start.head}`, "--"])));
  }
  return merged;
}

/** Where both sides changed the same lines, theirs are taken, so that the run's resolution shows as its change. */
async function mergeFile(git: Git, ours: Entry, base: Entry, theirs: Entry): Promise<Entry> {
  const sides = [ours, base, theirs];
  if (!sides.every(isFile) || isSame(ours, theirs)) return theirs;
  const blobs = await readBlobs(git, [ours.id, base.id, theirs.id]);
  if ([...blobs.values()].some((blob) => blob.includes("\0"))) return theirs;
  const files = sides.map(({ id }, index) => {
    const file = join(git.scratch, `side-${index}`);
    fs.writeFileSync(file, toBytes(blobs.get(id) ?? ""));
    return file;
  });
  const mode = theirs.mode === base.mode ? ours.mode : theirs.mode;
  return { mode, id: await writeBlob(git, await git(["merge-file", "-p", "--theirs", ...files])) };
}

/** Gives `tree` with the changes that lead from one commit to another. `git merge-tree` does so only from git 2.40. */
async function applyChanges(git: Git, tree: string, from: string, to: string): Promise<string> {
  const theirs = await compareTrees(git, from, to);
  if (theirs.length === 0) return tree;
  const ours = new Map((await compareTrees(git, from, tree)).map(({ path, after }) => [path, after]));
  const entries: PathEntry[] = [];
  for (const { path, before, after } of theirs) {
    const own = ours.get(path);
    entries.push({ path, ...(own ? await mergeFile(git, own, before, after) : after) });
  }
  return changeTree(git, tree, entries);
}

/** Branches that the run committed to and then left. Its work on them is not among the files. */
export async function branchesLeft(git: Git, start: Position): Promise<string[]> {
  const moves = (await movesSince(git, start)) ?? [];
  const own = commitsMadeBy(moves);
  const left = moves.flatMap(({ action }, at) =>
    own.has(moves[at - 1]?.id ?? "") ? (/^checkout: moving from (\S+) /.exec(action)?.[1] ?? []) : [],
  );
  if (left.length === 0) return [];
  const unmerged = await git(["for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2)", "refs/heads"]);
  return linesOf(unmerged)
    .filter((branch) => left.includes(branch))
    .map(toText);
}

/**
 * The tree that the run began with, plus all that has come in since from commits which it did not make: by a pull, a
 * merge, a rebase or a switch of branch. What still differs from that is the run's own.
 */
export async function withUpstream(git: Git, startTree: string, start: Position, head: string): Promise<string> {
  const merging = await resolveName(git, "MERGE_HEAD");
  if (!head || (head === start.head && !merging)) return startTree;
  const tips = merging ? [head, merging] : [head];
  const range = start.head ? [...tips, `^${start.head}`] : tips;
  const commits = linesOf(await git(["rev-list", "--topo-order", "--reverse", "--parents", ...range, "--"]))
    .map((line) => line.split(" "))
    .map(([id = "", ...parents]): Commit => ({ id, parents }));
  const moves = head === start.head ? [] : await movesSince(git, start);
  const own = moves
    ? new Set([...commitsMadeBy(moves), ...(await mergedFromSideBranches(git, moves, start))])
    : new Set(linesOf(await git(["rev-list", ...range, "--not", "--remotes", "--"])));

  const holdsOwn = new Map<string, Commit>();
  for (const commit of commits)
    if (own.has(commit.id) || commit.parents.some((parent) => holdsOwn.has(parent))) holdsOwn.set(commit.id, commit);
  let trunk = head;
  for (let at = holdsOwn.get(trunk); at; at = holdsOwn.get(trunk)) trunk = at.parents[0] ?? "";
  const joined = [trunk, ...[...holdsOwn.values()].flatMap(({ parents }) => parents), ...tips];

  // Without a switch, commits that are gone were undone by the run, as by a reset or an amend, and that is its change.
  const checkedOut = moves?.some(
    ({ id, action }, at) => action.startsWith("checkout:") && id !== (moves[at - 1]?.id ?? start.head),
  );
  const isElsewhere = start.branch === "" || start.branch !== (await currentBranch(git));
  const switched = start.head !== "" && checkedOut !== false && isElsewhere;
  let tree = switched && trunk ? await applyChanges(git, startTree, start.head, trunk) : startTree;
  const included = [switched && trunk ? trunk : start.head].filter(Boolean);
  for (const id of new Set(joined)) {
    if (!id || holdsOwn.has(id) || included.includes(id)) continue;
    const common = included.length > 0 && (await git(["merge-base", id, ...included], { mayFail: true })).trim();
    tree = await applyChanges(git, tree, common || (await emptyTree(git)), id);
    included.push(id);
  }
  // Others' commits on top of the run's own, as after a push and a later pull.
  for (const { id, parents } of holdsOwn.values())
    if (!own.has(id) && parents.length === 1) tree = await applyChanges(git, tree, `${id}^`, id);
  return tree;
}
