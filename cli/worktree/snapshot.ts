import { join } from "node:path";
import { placeOf } from "@/cli/saved-checks/store";
import { suggestedCheckFor } from "@/cli/saved-checks/suggest";
import type { EventOf } from "@/lib/protocol/events";
import { realFolder } from "@/lib/sdk/repositories";
import { type Capture, statOf } from "./capture";
import { describeChanges } from "./changes";
import { captureWork } from "./check-output";
import { CannotLook, type Git, onDisk, resolveName, TIMEOUT_MS, whyNot, withGit } from "./git";
import { noLongerIgnored, olderThanRun } from "./older-files";
import { markWorking, sharersOf, startFile } from "./presence";
import { pruneSnapshots } from "./prune";
import { readState, writeState } from "./state";
import { changeTree, compareTrees, emptyTree, isAbsent, sizesOf } from "./trees";
import { branchesLeft, type Position, positionOf, withUpstream } from "./upstream";

/** `isNew`: the repository was made during the run, so `tree` is the empty one. */
type Begun = { root: string; tree: string; position: Position; isNew?: true };
/** A folder that was in no repository when the run began. */
type WithoutGit = { folder: string; at: number };
/** `told` is what the run last reported: a tree, or the reason why there is none. `toldLeftOut` came with that tree. */
type Told = { told?: string; toldLeftOut?: string };
export type Start = (Begun | { reason: string; withoutGit?: WithoutGit }) & Told;

export type SnapshotEvent = Omit<EventOf<"snapshot">, "run">;
export type SkippedEvent = Omit<EventOf<"snapshot.skipped">, "run">;

/** `event` is null when the run has already said so. */
export type Skipped = { kind: "skipped"; reason: string; event: SkippedEvent | null };
/** `root` is the top of the run's worktree, and `startTree` its tree when the run began. */
type Seen = { root: string; tree: string; startTree: string };
/** "Unchanged" is since the run's last snapshot, which `verify` may have taken. */
export type Unchanged = Seen & { kind: "unchanged"; event: null };
/** `reportSnapshot` sends `patch` as an attachment, and names it in the event. `leftOut` says what work it lacks. */
export type Changed = Seen & { kind: "changed"; event: SnapshotEvent; patch: string | null; leftOut?: string };
export type Snapshot = Changed | Unchanged | Skipped;

type Options = { timeoutMs?: number };
/** `again`: report even an unchanged tree. */
type Looking = Options & { again?: boolean };

function skip(key: string, start: Start, reason: string): Skipped {
  writeState(startFile(key), { ...start, told: reason });
  return { kind: "skipped", reason, event: start.told === reason ? null : { type: "snapshot.skipped", reason } };
}

export async function readStart(git: Git): Promise<Begun> {
  const { tree, head } = await captureWork(git);
  const [position, committed] = await Promise.all([positionOf(git, head), resolveName(git, `${head}^{tree}`)]);
  // What was only staged or stashed is in the repository's objects, from which `git gc` may drop it.
  const pack = ["pack-objects", "--revs", "--quiet", "--window=0", join(git.objects, "pack", "pack")];
  const input = committed ? `${tree}\n^${committed}\n` : `${tree}\n`;
  if (tree !== committed) await git(pack, { input, mayFail: true });
  return { root: git.root, tree, position };
}

/** The start of a repository that was made after a run began, `at`. */
export async function startOfNew(git: Git, at: number): Promise<Begun> {
  return {
    root: git.root,
    tree: await emptyTree(git),
    position: { head: "", branch: "", reflog: [], at },
    isNew: true,
  };
}

/**
 * Notes the files as they are before a run's first step, and marks it as working. For a run that has begun it starts no
 * program, and keeps the first start. `pid` is the agent's process. It never throws.
 */
export async function beginSnapshots(
  key: string,
  cwd: string,
  { pid, timeoutMs = TIMEOUT_MS }: Options & { pid?: number } = {},
): Promise<Unchanged | Skipped> {
  let start = readState<Start>(startFile(key));
  if (!start) {
    pruneSnapshots();
    const withoutGit = placeOf(cwd) ? undefined : { folder: realFolder(cwd), at: Date.now() };
    start = await withGit(cwd, timeoutMs, readStart).catch((error: unknown) => ({ reason: whyNot(error), withoutGit }));
    if (!writeState(startFile(key), start) && "root" in start)
      start = { reason: "Loopwatch cannot write to its state folder." };
  }
  if ("reason" in start) return skip(key, start, start.reason);
  markWorking(key, pid);
  return { kind: "unchanged", event: null, root: start.root, tree: start.tree, startTree: start.tree };
}

/** An untracked file that the run has since put in `.gitignore` is missing from the tree, but was not deleted. */
async function withoutNewlyIgnored(git: Git, base: string, tree: string, startHead: string): Promise<string> {
  const gone = (await compareTrees(git, base, tree)).filter(
    ({ path, after }) => isAbsent(after) && statOf(onDisk(git, path))?.isFile(),
  );
  if (gone.length === 0) return base;
  const added = (await compareTrees(git, startHead || (await emptyTree(git)), base)).filter(({ before }) =>
    isAbsent(before),
  );
  const untracked = new Set(added.map(({ path }) => path));
  const entries = gone.filter(({ path }) => untracked.has(path)).map(({ path, after }) => ({ path, ...after }));
  return changeTree(git, base, entries);
}

/** What the run's changes are measured against. */
async function baseOf(git: Git, start: Begun, { tree, head }: Capture): Promise<string> {
  const needed = [start.tree, start.position.head].filter(Boolean);
  if ((await sizesOf(git, needed)).size < needed.length)
    throw new CannotLook("Git no longer has the commit that the run began on.");
  const pulled = await withUpstream(git, start.tree, start.position, head);
  if (!start.isNew) return withoutNewlyIgnored(git, pulled, tree, start.position.head);
  const older = await olderThanRun(git, pulled, tree, start.position.at);
  return changeTree(
    git,
    pulled,
    older.map(({ path, after }) => ({ path, ...after })),
  );
}

async function look(git: Git, key: string, start: Begun & Told, again: boolean): Promise<Changed | Unchanged> {
  const [work, branches] = await Promise.all([captureWork(git), branchesLeft(git, start.position)]);
  const { tree, head } = work;
  const seen = { root: start.root, tree, startTree: start.tree };
  const leftOut =
    branches.length > 0
      ? `It also committed to ${branches.slice(0, 5).join(", ")} and then switched away, so that work is not shown or checked.`
      : undefined;
  if (!again && tree === (start.told ?? start.tree) && leftOut === start.toldLeftOut)
    return { kind: "unchanged", event: null, ...seen };
  const base = await baseOf(git, start, work);
  const withheld = await noLongerIgnored(git, base, tree, start.position.at);
  const { patch, ...changes } = await describeChanges(git, base, tree, withheld);
  const sharedWith = sharersOf(key, start.root);
  const suggestedCheck = suggestedCheckFor(start.root);
  const event: SnapshotEvent = {
    ...{ type: "snapshot", tree, base, commit: head || undefined, ...changes },
    ...(sharedWith.length > 0 && { sharedWith }),
    ...(suggestedCheck && { suggestedCheck }),
  };
  return { kind: "changed", event, patch, leftOut, ...seen };
}

/** A run that began without a repository gets its start once its folder has become one. */
async function currentStart(key: string, timeoutMs: number): Promise<Start | undefined> {
  const start = readState<Start>(startFile(key));
  const began = start && "reason" in start ? start.withoutGit : undefined;
  if (!began || placeOf(began.folder)?.root !== began.folder) return start;
  const made = await withGit(began.folder, timeoutMs, (git) => startOfNew(git, began.at)).catch(() => null);
  return made ? { ...made, told: start?.told } : start;
}

/**
 * What a run has changed since it began, in the worktree where it began. Its `event` counts as reported. Null for a run
 * that never began here. It never throws.
 */
export async function takeSnapshot(
  key: string,
  { timeoutMs = TIMEOUT_MS, again = false }: Looking = {},
): Promise<Snapshot | null> {
  const start = await currentStart(key, timeoutMs);
  if (!start) return null;
  if ("reason" in start) return skip(key, start, start.reason);
  try {
    const snapshot = await withGit(start.root, timeoutMs, (git) => look(git, key, start, again));
    const toldLeftOut = snapshot.kind === "changed" ? snapshot.leftOut : start.toldLeftOut;
    writeState(startFile(key), { ...start, told: snapshot.tree, toldLeftOut });
    return snapshot;
  } catch (error) {
    return skip(key, start, whyNot(error));
  }
}

type Reporter = { report(event: SnapshotEvent | SkippedEvent): void; attach(content: string, name: string): string };

/** Reports what `beginSnapshots` or `takeSnapshot` gave, if there is anything new in it. */
export function reportSnapshot(run: Reporter, snapshot: Snapshot | null): void {
  if (snapshot?.kind === "changed" && snapshot.patch)
    run.report({ ...snapshot.event, patch: run.attach(snapshot.patch, "changes.diff") });
  else if (snapshot?.event) run.report(snapshot.event);
  if (snapshot?.kind === "changed" && snapshot.leftOut)
    run.report({ type: "snapshot.skipped", reason: snapshot.leftOut, partial: true });
}
