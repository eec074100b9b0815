import { join } from "node:path";
import { type Capture, capture } from "./capture";
import type { Git } from "./git";
import { readState, worktreeFolder, writeState } from "./state";
import { changeTree, compareTrees, type Difference, type Entry, emptyTree, isAbsent, isSame, sizesOf } from "./trees";

/** A file that a check wrote, while the repository was at `head`. */
type Written = { path: string; before: Entry; after: Entry; head: string };
/** `left` is the tree that the last checks left behind, in which each file is as its `after` says. */
type Output = { left: string; files: Written[] };

/** `tree` is what snapshots and verdicts name: the files, less what checks wrote. `onDisk` has that too. */
export type Work = Capture & { onDisk: string; written: Written[] };

/** What test runners and compilers write, and nobody edits. */
const TOOL_OUTPUT =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.nyc_output|\.hypothesis|htmlcov|lcov-report|test-results|playwright-report|node_modules)\/|^coverage\/(?:[^.]*|.*\.(?:json|xml|info|html|css|png|txt)|(?:prettify|sorter|block-navigation)\.js)$|(?:^|\/)(?:\.coverage|\.eslintcache|lcov\.info|coverage(?:-final)?\.(?:xml|json|out|txt)|junit\.xml)$|\.(?:pyc|tsbuildinfo)$/;

const fileOf = (git: Git) => join(worktreeFolder(git.root), "check-output.json");

/** The files that are still as a check left them. One that has been edited or committed since is part of the work. */
async function stillWritten(git: Git, { tree, head }: Capture): Promise<Written[]> {
  const { left = "", files = [] } = readState<Output>(fileOf(git)) ?? {};
  if (files.length === 0) return [];
  const kept = await sizesOf(git, [left, ...files.map(({ before }) => before.id)]);
  if (!kept.has(left)) return [];
  const edited = new Set((await compareTrees(git, left, tree)).map(({ path }) => path));
  const hasMoved = files.some((file) => file.head !== head);
  const sinceHead = hasMoved ? await compareTrees(git, head || (await emptyTree(git)), tree) : [];
  const uncommitted = new Set(sinceHead.map(({ path }) => path));
  return files.filter(({ path, before, head: then }) => {
    if (then !== head && !uncommitted.has(path)) return false;
    // The agent's own run of the tests writes these again.
    if (isAbsent(before)) return TOOL_OUTPUT.test(path) || !edited.has(path);
    return kept.has(before.id) && !edited.has(path);
  });
}

const without = (git: Git, tree: string, written: Written[]) =>
  changeTree(
    git,
    tree,
    written.map(({ path, before }) => ({ path, ...before })),
  );

export async function captureWork(git: Git): Promise<Work> {
  const now = await capture(git);
  const written = await stillWritten(git, now);
  return { head: now.head, onDisk: now.tree, written, tree: await without(git, now.tree, written) };
}

/** Who else could have changed files while the checks ran. */
export type Company = "nobody" | "person" | "agent";

/**
 * Remembers what the checks wrote since `start`, and gives the work's tree after them. Git cannot say who wrote a file,
 * so in doubt it counts as an edit: the verdict then no longer holds, which is safer than a pass for unjudged work.
 */
export async function recordCheckOutput(
  git: Git,
  start: Work,
  companyOf: () => Company,
  reports: string[],
): Promise<string> {
  const { tree: left, head } = await capture(git);
  // Asked after the files were read, so that an agent which starts in between is not missed.
  const company = companyOf();
  const files = new Map(start.written.map((file) => [file.path, file]));
  const isOutput = ({ path, before }: Difference) => {
    if (company === "nobody" || reports.includes(path)) return true;
    const isNew = isAbsent(files.get(path)?.before ?? before);
    return company === "person"
      ? isNew || TOOL_OUTPUT.test(path) || path.endsWith(".log")
      : isNew && TOOL_OUTPUT.test(path);
  };
  for (const difference of await compareTrees(git, start.onDisk, left)) {
    const { path, after } = difference;
    const { before } = files.get(path) ?? difference;
    if (isOutput(difference) && head === start.head && !isSame(before, after))
      files.set(path, { path, before, after, head });
    else files.delete(path);
  }
  const written = [...files.values()];
  writeState(fileOf(git), { left, files: written } satisfies Output);
  return without(git, left, written);
}
