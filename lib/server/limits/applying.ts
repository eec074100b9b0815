// Which limits apply to a run. That depends on the runs above it, since a limit counts descendants in.

import { and, ne, sql } from "drizzle-orm";
import { type LimitState, runs } from "@/db/schema/runs";
import { type ChosenLimits, effectiveLimits, NOTHING_CHOSEN, replacing } from "@/lib/core/limits";
import { isLive } from "@/lib/core/state/activity";
import type { RunStanding } from "@/lib/core/state/run-state";
import type { RunLimits, Source } from "@/lib/protocol/events";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { selfAndAncestorsOf } from "../runs/family";
import type { LockedRun } from "../runs/log/lock";

export const NO_LIMIT_STATE: LimitState = { standing: null, hold: null, stopping: false };

type Limited = Pick<LockedRun, "projectSettings" | "limitState">;

export interface Ancestor {
  id: string;
  limitState: LimitState | null;
  /** Null where the project has no limits. */
  sources: Source[] | null;
}

export const projectHasLimits = ({ projectSettings }: Limited) => Object.keys(projectSettings.limits ?? {}).length > 0;

/** The runs above this one that are unfinished, and have reported more than an import. */
export async function ancestorsOf(
  ctx: Context,
  run: Limited & Pick<LockedRun, "id" | "parentId">,
): Promise<Ancestor[]> {
  if (!run.parentId) return [];
  // Reading a field parses the whole fold.
  const sources = projectHasLimits(run) ? sql<Source[] | null>`${runs.fold} -> 'sources'` : sql<null>`null`;
  return ctx.db
    .select({ id: runs.id, limitState: runs.limitState, sources })
    .from(runs)
    .where(
      and(
        projectInScope(ctx, runs.projectId),
        sql`${runs.id} in ${selfAndAncestorsOf(run.parentId)}`,
        ne(runs.id, run.id),
        ne(runs.state, "finished"),
        runs.watched,
      ),
    );
}

export function chosenFor({ limitState, projectSettings }: Limited): ChosenLimits {
  const { chosen, set } = limitState ?? NO_LIMIT_STATE;
  return chosen ?? (set ? replacing(projectSettings.limits ?? {}, set.limits, set.overruled) : NOTHING_CHOSEN);
}

/** The project's limits are held by the topmost live run. Traces cannot be paused, so they hold them for traces only. */
export function limitsOf(run: Limited, state: RunStanding, ancestors: Ancestor[]): RunLimits {
  const covered = ancestors.some(({ sources }) => !isLive(state) || sources?.includes("live"));
  return effectiveLimits((!covered && run.projectSettings.limits) || {}, state.facts.limits, chosenFor(run));
}
