import { and, eq, gte, type SQL, sql } from "drizzle-orm";
import { runLog, runs } from "@/db/schema/runs";
import type { RecordedReview } from "@/lib/core/log";
import { READY_MS } from "@/lib/core/state/review";
import type { PastReview } from "@/lib/protocol/reviews";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { readEntries } from "@/lib/server/runs/entries";

const MOST_IN_QUEUE = 500;
const MOST_PAST_REVIEWS = 50;

/** Chooses the runs that are ready for review. */
export const isReady = (ctx: Context) => gte(runs.readyAt, new Date(ctx.clock.now() - READY_MS));

/** The ids of the runs that are ready for review, the one that has waited longest first. */
export async function reviewQueue(ctx: Context, where?: SQL): Promise<string[]> {
  const rows = await ctx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(projectInScope(ctx, runs.projectId), isReady(ctx), where))
    .orderBy(runs.readyAt, runs.id)
    .limit(MOST_IN_QUEUE);
  return rows.map(({ id }) => id);
}

/** A run's reviews, newest first, each with when it was made. `personId` keeps only that person's. */
export async function listReviews(ctx: Context, runId: string, limit: number, personId?: string) {
  const isTheirs = personId === undefined ? undefined : eq(sql`${runLog.body} ->> 'byId'`, personId);
  const where = and(isTheirs, eq(runLog.origin, "server"), eq(runLog.type, "review.recorded"));
  const entries = await readEntries(ctx, runId, { after: null, limit, newestFirst: true, where });
  return entries.map(({ body, receivedAt }) => ({ ...(body as RecordedReview), at: receivedAt }));
}

export async function pastReviews(ctx: Context<Person>, runId: string): Promise<PastReview[]> {
  return (await listReviews(ctx, runId, MOST_PAST_REVIEWS)).map(({ outcome, tree, by, byId, at, note, comments }) => {
    return { outcome, tree, by, mine: byId === ctx.caller.id, at: new Date(at).toISOString(), note, comments };
  });
}

/** Even where the work has changed since. `run.review` says whether it still holds, and has its receipts. */
export const latestReview = async (ctx: Context, runId: string) => (await listReviews(ctx, runId, 1)).at(0) ?? null;
