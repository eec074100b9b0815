// Files that were there before a run, though its start did not note them: they were ignored, or there was no repository.
import { statOf } from "./capture";
import { type Git, onDisk } from "./git";
import { compareTrees, type Difference, isAbsent } from "./trees";

/** Some file systems round a file's dates down by this much. */
const ROUNDING_MS = 2000;

/** Goes by the date of the last change of status, which a copy or an unpacked archive cannot set back. */
function untouchedSince(git: Git, differences: Difference[], since: number): Difference[] {
  return differences.filter(({ path, before }) => {
    const stat = isAbsent(before) ? statOf(onDisk(git, path)) : undefined;
    return stat && !stat.isDirectory() && stat.ctimeMs < since - ROUNDING_MS;
  });
}

/** For a repository that was made during the run: what its folder already held. */
export const olderThanRun = async (git: Git, base: string, tree: string, since: number) =>
  untouchedSince(git, await compareTrees(git, base, tree), since);

/** Paths that only a change to `.gitignore` has brought in. What was kept out of git may have been so for a reason. */
export async function noLongerIgnored(git: Git, base: string, tree: string, since: number): Promise<string[]> {
  const differences = await compareTrees(git, base, tree);
  if (!differences.some(({ path, before }) => /(?:^|\/)\.gitignore$/.test(path) && !isAbsent(before))) return [];
  return untouchedSince(git, differences, since).map(({ path }) => path);
}
