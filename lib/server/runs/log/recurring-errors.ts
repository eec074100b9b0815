import { and, desc, eq, lt, ne, or, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { IterationError } from "@/lib/core/log";
import { following, RECURS_AT } from "@/lib/core/steps/iteration-errors";
import type { Tx } from "@/lib/server/context/context";
import type { FoldResult } from "./catch-up";
import { queueServerEntries } from "./queue";

const LOOKED_BACK = 20;

/**
 * A loop's iterations may each be a run: the children of one parent, or runs with one `task`. When one ends, this tells
 * the loop of the errors that iteration after iteration has left. A loop without a run is told through its latest one.
 */
export async function noteRecurringErrors(tx: Tx, { run, state, before, summary, rebuilding }: FoldResult) {
  if (rebuilding || !state.finish || before.digest !== undefined || !summary?.finishedAt) return;
  const { task } = state.facts;
  const left = state.iterationErrors.current;
  if (!run.parentId && (task === undefined || left.length === 0)) return;

  const finishedAt = sql<string>`${runs.summary} ->> 'finishedAt'`;
  const earlier = await tx.db
    .select({ errors: sql<IterationError[] | null>`${runs.fold} -> 'iterationErrors' -> 'current'` })
    .from(runs)
    .where(
      and(
        eq(runs.projectId, run.projectId),
        ne(runs.id, run.id),
        run.parentId ? eq(runs.parentId, run.parentId) : sql`${runs.summary} ->> 'task' = ${task}`,
        or(lt(finishedAt, summary.finishedAt), and(eq(finishedAt, summary.finishedAt), lt(runs.key, run.key))),
      ),
    )
    .orderBy(desc(finishedAt), desc(runs.key))
    .limit(LOOKED_BACK);

  const countOn = (previous: IterationError[], errors: IterationError[]) =>
    errors.map((error) => following(previous, { ...error, times: 1 }));
  const previous = earlier.reduceRight<IterationError[]>((counted, { errors }) => countOn(counted, errors ?? []), []);
  const recurs = ({ times }: IterationError) => times >= RECURS_AT;
  const errors = countOn(previous, left).filter(recurs);
  // An empty list clears what the parent was told before.
  if (errors.length === 0 && !(run.parentId && previous.some(recurs))) return;
  await queueServerEntries(tx, [{ runId: run.parentId ?? run.id, note: { type: "errors.recurred", errors } }]);
}
