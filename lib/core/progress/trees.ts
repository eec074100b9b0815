// Whether a result still speaks for the work. A snapshot is a fact, and outranks the edits that were guessed from tool calls.

import type { EventRef } from "../log";
import type { ProgressMemory, Track } from "./state";

const TREES_KEPT = 16;
/** A checker that is killed says nothing, so after this long a run no longer shows that it is being checked. */
const CHECKING_MS = 30 * 60_000;

export const checkingSinceAt = (since: string | undefined, now: number) =>
  since && now - Date.parse(since) < CHECKING_MS ? since : undefined;

export function observeTree(memory: ProgressMemory, tree: string, ref: EventRef): void {
  const before = memory.snapshot ? [...memory.snapshot.earlier, memory.snapshot.tree] : [];
  const earlier = before.filter((one) => one !== tree).slice(-TREES_KEPT);
  memory.snapshot = { tree, ref, edits: memory.edits, earlier };
  delete memory.editing;
}

/** What has happened since a result: a snapshot showed other files, or an edit was seen that no snapshot has followed. */
export function changeSince(memory: ProgressMemory, result: { edits: number; tree?: string }): "tree" | "edit" | null {
  const { snapshot, edits } = memory;
  if (!snapshot || result.tree === undefined) return result.edits < edits ? "edit" : null;
  if (result.tree !== snapshot.tree) return "tree";
  return Math.max(result.edits, snapshot.edits) < edits ? "edit" : null;
}

/** Equal at two moments if nothing was seen in between that could change a check's result. */
export const workOf = ({ edits, otherCommands, snapshot }: ProgressMemory) =>
  `${edits} ${otherCommands} ${snapshot?.tree ?? ""}`;

/** For a verdict on an earlier tree: the checks that have since judged the latest one, which it must not replace. */
export function newerChecks({ snapshot }: ProgressMemory, track: Track | undefined, tree: string | undefined) {
  const isLate = tree !== undefined && snapshot?.earlier.includes(tree);
  return new Set(isLate ? track?.checks.filter((check) => check.tree === snapshot?.tree).map(({ name }) => name) : []);
}

/** Ends the wait for a verdict, and gives how many edits it can have seen: none that were made while its checks ran. */
export function endChecking(memory: ProgressMemory, tree: string | undefined): number {
  const { checking, edits } = memory;
  if (!checking || (checking.tree !== undefined && checking.tree !== tree)) return edits;
  delete memory.checking;
  return tree === undefined ? edits : checking.edits;
}
