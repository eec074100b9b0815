import { and, eq, lte, or, type SQL } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import { amongIds } from "@/db/sql";
import type { FoldedRun } from "./write";

/** A finish that arrives within this time of its date waited in no backlog, so it is the run's latest word. */
const PROMPT_MS = 5000;
/** A run that is started this long after its finish arrived had really ended: its backlog would have reopened it. */
const ENDED_AFTER_MS = 10 * 60_000;

function hasJustFinished({ summary, state }: FoldedRun): boolean {
  const finish = state?.lastFinish;
  return Boolean(summary?.outcome && finish && finish.receivedAt - finish.at <= PROMPT_MS);
}

/** Up to when a finish closes what was made for the run. Null if there is no such finish. */
function closesUntil({ run, added, summary, state }: FoldedRun): Date | null {
  const times = summary?.finishedAt ? [Date.parse(summary.finishedAt)] : [];
  const endedAt = run.summary?.outcome ? state?.lastFinish?.receivedAt : undefined;
  for (const { origin, body, at, receivedAt } of added) {
    if (origin !== "event") continue;
    // Even if a later event has reopened the run, so that batching changes nothing.
    if (body.type === "run.finished") times.push(Math.min(at, receivedAt));
    if (body.type === "run.started" && endedAt !== undefined && at - endedAt > ENDED_AFTER_MS) times.push(endedAt);
  }
  return times.length > 0 ? new Date(Math.max(...times)) : null;
}

/**
 * Chooses the requests or directives that nobody is left to receive, or is undefined if no run has finished. A late finish
 * leaves those made after its date, since the events that reopen the run may be behind it in the same backlog.
 */
export function leftByFinish(folded: FoldedRun[], table: { runId: PgColumn; createdAt: PgColumn }): SQL | undefined {
  const ids = folded.filter(hasJustFinished).map(({ run }) => run.id);
  const earlier = folded.flatMap((one) => {
    const until = hasJustFinished(one) ? null : closesUntil(one);
    return until ? [and(eq(table.runId, one.run.id), lte(table.createdAt, until))] : [];
  });
  return ids.length + earlier.length > 0 ? or(amongIds(table.runId, ids), ...earlier) : undefined;
}
