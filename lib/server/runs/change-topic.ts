import { changedIn } from "@/lib/server/platform/bus";

/**
 * What a fold changed, the most pressing first.
 * - `asked`: it has a new request.
 * - `request`: something else passed between a person and the run, such as a decision, a receipt, a steer or a review.
 * - `status`: where the run stands on Now.
 * - `proof`: a verdict, a warning or whether it is verified, while it goes on working.
 * - `activity`: anything else.
 */
export type ChangeKind = "asked" | "request" | "status" | "proof" | "activity";

export interface RunChange {
  projectId: string;
  kind: ChangeKind;
  runId: string;
  parentId: string | null;
  /** It is gone, and its id leads to this run. */
  mergedInto?: string;
}

export const runChangedTopic = ({ projectId, kind, runId, parentId, mergedInto }: RunChange) =>
  changedIn([projectId, kind, runId, parentId ?? "", mergedInto ?? []].flat().join(":"));

/** Reads what listeners of `CHANGED` are given. Without a run, anything in the project may have changed. */
export function parseChange(given: string | undefined): RunChange | { projectId?: string; kind?: undefined } {
  const [projectId, kind, runId, parentId, mergedInto] = given?.split(":") ?? [];
  if (!projectId || !runId) return { projectId };
  return { projectId, kind: kind as ChangeKind, runId, parentId: parentId || null, mergedInto };
}
