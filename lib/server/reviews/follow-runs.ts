import { and, eq } from "drizzle-orm";
import { hosts } from "@/db/schema/hosts";
import { awaitsReview } from "@/lib/core/state/review";
import { listHosts } from "@/lib/server/hosts/read";
import { queueServerEntries } from "@/lib/server/runs/log/queue";
import type { FoldListener } from "@/lib/server/runs/log/write";

/** A snapshot may follow the end of its turn. */
const ENDINGS = ["run.idle", "run.finished", "snapshot"];

/** The fold cannot know that a host is away, so it is told when a run ends there with changes. */
export const wantReviewWhileAway: FoldListener = async (tx, folded) => {
  for (const { run, state, summary, added } of folded) {
    if (!state || !summary?.host || summary.review.status !== "none" || !awaitsReview(state)) continue;
    if (!added.some(({ body }) => ENDINGS.includes(body.type))) continue;
    const [host] = await listHosts(tx, and(eq(hosts.projectId, run.projectId), eq(hosts.name, summary.host)));
    if (host?.away) await queueServerEntries(tx, [{ runId: run.id, note: { type: "review.wanted" } }]);
  }
};
