import type { EventRef } from "@/lib/core/log";
import type { ChangeCounts } from "@/lib/protocol/changes";
import type { EventOf } from "@/lib/protocol/events";
import { clip } from "@/lib/text/format";
import { sum } from "../checks/shared/lines";

const MAX_SHARED_WITH = 10;

/** What snapshots say of the work. The files and the diff stay in the log. */
export interface WorkMemory {
  changes: ChangeCounts | null;
  /** The latest snapshot. */
  snapshot: EventRef | null;
  /** It has no `files`, so only its patch, if any, can say what changed. */
  unlisted?: { patch?: string; isCounted?: true };
  /** Why the work could not be looked at, since that snapshot. */
  skipped?: string;
  /** A later look failed, so that snapshot may not be of the files as they are. */
  isInDoubt?: true;
  sharedWith?: string[];
  suggestedCheck?: { name: string; command: string };
}

export const newWorkMemory = (): WorkMemory => ({ changes: null, snapshot: null });

export type FileCounts = Omit<ChangeCounts, "tree">;

export function countFiles(files: { added?: number; removed?: number }[]): FileCounts {
  const total = (key: "added" | "removed") => sum(files.map((file) => file[key] ?? 0));
  return { files: files.length, added: total("added"), removed: total("removed") };
}

/** Also where the latest snapshot does not say what changed. */
export const mayHaveChanged = ({ changes, unlisted }: WorkMemory) =>
  Boolean(changes?.files || (unlisted && !unlisted.isCounted));

export function observePatchCounts(work: WorkMemory, { patch, counts }: { patch: string; counts?: FileCounts }): void {
  if (!counts || !work.changes || work.unlisted?.patch !== patch) return;
  work.changes = { ...work.changes, ...counts };
  work.unlisted.isCounted = true;
}

export function observeSnapshot(work: WorkMemory, event: EventOf<"snapshot">, ref: EventRef): void {
  const { tree, base, files, patch } = event;
  // The same patch is not read again.
  const known = !files && patch !== undefined && patch === work.unlisted?.patch && work.changes;
  work.changes = { ...(known || countFiles(files ?? [])), tree };
  if (!known) work.unlisted = files || tree === base ? undefined : { patch };
  work.snapshot = ref;
  work.skipped = undefined;
  work.isInDoubt = undefined;
  work.suggestedCheck = event.suggestedCheck;
  if (event.sharedWith?.length)
    work.sharedWith = [...new Set([...(work.sharedWith ?? []), ...event.sharedWith])].slice(0, MAX_SHARED_WITH);
}

export function observeSkippedSnapshot(work: WorkMemory, event: EventOf<"snapshot.skipped">): void {
  work.skipped = clip(event.reason, 300);
  if (!event.partial) work.isInDoubt = true;
}
