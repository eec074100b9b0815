import { and, eq, inArray, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { NO_REVIEW, type Review } from "@/lib/protocol/reviews";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { type WaitKind, waitFor } from "@/lib/server/live/wait";
import { selectRuns } from "@/lib/server/runs/read";
import { sha256 } from "@/lib/text/hash";

const DECIDED: Review["status"][] = ["accepted", "sent_back"];

/** By key, as the agent knows its run. The same key in another project only wakes it in vain. */
export const reviewTopic = (runKey: string) => `review:${sha256(runKey).slice(0, 16)}`;

const reviewOfRun: WaitKind = {
  name: "review",
  topic: reviewTopic,
  async poll(ctx: ServerContext, keys) {
    const isDecided = inArray(sql`${runs.summary} -> 'review' ->> 'status'`, DECIDED);
    const rows = await ctx.db
      .select({ key: runs.key })
      .from(runs)
      .where(and(inArray(runs.key, keys), isDecided));
    return rows.map(({ key }) => key);
  },
};

/** Gives a run's review as soon as its work is accepted or sent back, or as it stands after `seconds`. */
export function waitForReview(ctx: Context, key: string, seconds: number, signal: AbortSignal): Promise<Review> {
  const read = async () => {
    const [found] = await selectRuns(ctx, { where: eq(runs.key, key), limit: 1, openFindingsOnly: true });
    return found?.run.review ?? NO_REVIEW;
  };
  const isDone = ({ status }: Review) => DECIDED.includes(status);
  return waitFor(ctx, { kind: reviewOfRun, id: key, seconds, signal, read, isDone });
}
