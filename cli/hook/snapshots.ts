import { basename } from "node:path";
import type { Standing } from "@/lib/protocol/hosts";
import { realFolder } from "@/lib/sdk/repositories";
import { placeOf, savedChecks } from "../saved-checks/store";
import { markEnded, markResting, markWorking } from "../worktree/presence";
import { startInBackground } from "./background";
import { type Hook, ownsItsWork, recordFault } from "./hook";
import * as on from "./state/machine";
import { SESSION, TURN } from "./state/machine";

/** Before each step. It starts git only in a worktree that is new to the run, to note its files before any edit. */
export async function enterWorktree(hook: Hook): Promise<void> {
  const { client, context, harness, state } = hook;
  if (context.agent) markWorking(context.session, harness.pid);
  if (!ownsItsWork(hook) || !context.cwd) return;
  // A folder without git counts too, or a repository that the agent makes there would hide what it wrote before.
  const place = placeOf(context.cwd);
  const root = place?.root ?? realFolder(context.cwd);
  if (state.files.get("worktree", root)) return markWorking(client.run, harness.pid);
  const tools = await import("./worktree-tools");
  const start = await tools.beginSnapshots(client.run, context.cwd, { pid: harness.pid });
  tools.reportSnapshot(client, start);
  const isFirst = state.files.all("worktree").length === 0;
  if (place && (start.kind === "skipped" ? !isFirst : start.root !== root)) await tools.noteVisit(client.run, root);
  state.apply(on.worktreeEntered, { root });
}

function hasChecks(root: string): boolean {
  try {
    return savedChecks(root).length > 0;
  } catch (error) {
    recordFault(error);
    return false;
  }
}

async function reportChanges({ client, state }: Hook, again: boolean): Promise<void> {
  const visited = state.files.all("worktree").map(({ root }) => root);
  if (visited.length === 0) return;
  const tools = await import("./worktree-tools");
  const leftOut = visited.length > 1 ? await tools.followChanges(client.run, visited) : [];
  const snapshot = await tools.takeSnapshot(client.run, { again });
  tools.reportSnapshot(client, snapshot);
  if (!snapshot || snapshot.kind === "skipped") {
    state.apply(on.snapshotSkipped);
    return;
  }
  if (leftOut.length > 0) {
    const reason = `Files also changed in ${leftOut.map((root) => basename(root)).join(", ")}, where the agent has been. Only ${basename(snapshot.root)} is shown and checked.`;
    client.report({ type: "snapshot.skipped", reason, partial: true });
  }
  const { root, tree, startTree } = snapshot;
  const last = state.files.get("snapshot");
  // A `verify` may have reported this tree, which then is unchanged though no hook has seen it.
  const known = last?.tree === tree ? last.hasChanges : tree !== startTree;
  const hasChanges = snapshot.kind === "changed" ? Boolean(snapshot.event.files?.length) : known;
  state.apply(on.snapshotTaken, { root, tree, hasChanges, hasChecks: hasChecks(root) });
}

/** Reports the run's changes, if they are not as last reported or are wanted `again`. */
export async function takeSnapshot(hook: Hook, again = false): Promise<null> {
  if (ownsItsWork(hook)) await reportChanges(hook, again);
  // At once, since the snapshot now counts as reported, and a verdict on it may follow from another process.
  if (hook.client.hasEvents) await hook.client.flush();
  return null;
}

export async function snapshotAtTurnEnd(hook: Hook, status: Standing | null): Promise<void> {
  if (!ownsItsWork(hook)) return;
  hook.state.apply(on.lastSnapshotClaimed);
  await takeSnapshot(hook, status?.run?.wantsSnapshot);
  markResting(hook.client.run);
}

/**
 * For a turn that an interrupt, a stop, a failure or the agent's exit has ended. A process of its own takes the
 * snapshot, since a harness gives such a hook as little as three seconds.
 */
export function snapshotIfCutShort(hook: Hook): void {
  const { client, state } = hook;
  const isOpen = state.is(SESSION.open);
  if ((isOpen && state.is(TURN.busy)) || !ownsItsWork(hook) || state.files.all("worktree").length === 0) return;
  (isOpen ? markResting : markEnded)(client.run);
  if (state.apply(on.lastSnapshotClaimed) && state.files.isSaved) startInBackground(hook, "--snapshot");
}
