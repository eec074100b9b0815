// An agent may leave the worktree where its run began. The run's snapshots are of one worktree: the first that it changes.
import { statSync } from "node:fs";
import { join } from "node:path";
import { captureWork } from "./check-output";
import { type Git, TIMEOUT_MS, withGit } from "./git";
import { markEnded, startFile, worktreeOfRun } from "./presence";
import { readStart, type Start, startOfNew } from "./snapshot";
import { readState, writeState } from "./state";

const visitFile = (key: string, root: string) => startFile(`${key} in ${root}`);

/** Of a repository that the run made below a folder without git, all is the run's, even what came before its first step there. */
function readVisit(key: string, git: Git) {
  const own = readState<Start>(startFile(key));
  const began = own && "reason" in own ? own.withoutGit : undefined;
  const made = statSync(join(git.root, ".git"));
  const isOwn =
    began && git.root.startsWith(join(began.folder, "/")) && made.isDirectory() && made.birthtimeMs >= began.at;
  return isOwn ? startOfNew(git, began.at) : readStart(git);
}

/** Notes another worktree's files before the run's first step there. It never throws. */
export async function noteVisit(key: string, root: string): Promise<void> {
  const start = await withGit(root, TIMEOUT_MS, (git) => readVisit(key, git)).catch(() => null);
  if (start) writeState(visitFile(key, root), start);
}

async function hasChanged(start: Start | undefined): Promise<boolean> {
  if (!start || "reason" in start) return false;
  const now = await withGit(start.root, TIMEOUT_MS, captureWork).catch(() => null);
  return now !== null && now.tree !== start.tree;
}

/**
 * Moves the run's snapshots to a worktree among `visited` that has changed, if its own has not. Gives those that have
 * changed and are left out.
 */
export async function followChanges(key: string, visited: string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const root of visited.filter((root) => root !== worktreeOfRun(key)))
    if (await hasChanged(readState(visitFile(key, root)))) changed.push(root);
  const [first, ...others] = changed;
  const own = readState<Start>(startFile(key));
  if (!first || (await hasChanged(own))) return changed;
  markEnded(key);
  if (own && "root" in own) writeState(visitFile(key, own.root), { ...own, told: undefined });
  writeState(startFile(key), readState(visitFile(key, first)));
  return others;
}
