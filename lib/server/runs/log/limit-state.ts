import { and, eq, ne, type SQL, sql } from "drizzle-orm";
import { type LimitState, runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { descendantsOf } from "../family";
import type { LockedRun } from "./lock";

const isActive = and(ne(runs.state, "finished"), runs.watched);

/** `checkAt` is when the sweep folds the run again, for its limits to be compared with the clock. */
export async function saveLimitState(tx: Tx, run: LockedRun, limitState: LimitState, checkAt: Date | null) {
  await tx.db.update(runs).set({ limitState, limitCheckAt: checkAt }).where(eq(runs.id, run.id));
  [run.limitState, run.limitCheckAt] = [limitState, checkAt];
}

/** Has the sweep look at these runs again, unless they have finished. */
async function recheck(tx: Tx, which: SQL | undefined): Promise<string[]> {
  // A run that is locked is taking events, and its limits are checked when those are folded.
  const unlocked = tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), which, isActive))
    .for("no key update", { skipLocked: true });
  const marked = await tx.db
    .update(runs)
    .set({ limitCheckAt: tx.clock.date() })
    .where(sql`${runs.id} in ${unlocked}`)
    .returning({ id: runs.id });
  return marked.map(({ id }) => id);
}

/** After a project's default limits changed. */
export const recheckLimits = (tx: Tx, projectId: string) => recheck(tx, eq(runs.projectId, projectId));

/** After a change in whether this run holds the project's limits for those below it, or keeps them paused. */
export async function recheckDescendants(tx: Tx, runId: string): Promise<void> {
  const rows = await tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(
      and(projectInScope(tx, runs.projectId), sql`${runs.id} in ${descendantsOf(runId)}`, ne(runs.id, runId), isActive),
    );
  const ids = rows.map(({ id }) => id);
  // They are settled after the commit. The sweep is for those that this leaves over.
  for (const id of ids) tx.unsettledRuns.add(id);
  if (ids.length > 0) await recheck(tx, amongIds(runs.id, ids));
}

/** The run has yet to learn that its project's daily budget is holding, or no longer is. */
export const disagreesWithBudget = (holding: SQL) => sql`${isActive} and case when ${holding}
  then coalesce(${runs.limitState} ->> 'heldFor', '') not in ('limit', 'budget')
  else ${runs.limitState} ->> 'heldFor' = 'budget' end`;

export async function recheckBudgetHold(tx: Tx, projectId: string, holding: boolean): Promise<void> {
  const which = and(eq(runs.projectId, projectId), disagreesWithBudget(sql`${holding}::bool`));
  for (const id of await recheck(tx, which)) tx.unsettledRuns.add(id);
}
