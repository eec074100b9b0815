import { detectorOf } from "@/lib/core/detectors/all";
import { isLive } from "@/lib/core/state/activity";
import { causeKey } from "@/lib/core/state/findings";
import type { Notice } from "@/lib/server/outbox/outbox";
import { addNotices } from "@/lib/server/outbox/outbox";
import type { FoldedRun, FoldListener } from "@/lib/server/runs/log/write";
import { newlyStuck } from "@/lib/server/runs/log/write";

function noticesOf(folded: FoldedRun): Notice[] {
  const { run, state, summary } = folded;
  if (!state || !summary || state.sources.every((source) => source === "import")) return [];
  const notices = newlyStuck(folded)
    .filter(({ reason }) => !(detectorOf(reason).opensRequest && isLive(state)))
    .map((finding): Notice => {
      const group = detectorOf(finding.reason).unreachable && summary.host ? `silent on ${summary.host}` : null;
      return { runId: run.id, kind: "stuck", subject: causeKey(finding), group };
    });
  // A summary from before an upgrade has no review.
  if (summary.review.status === "ready" && run.summary?.review?.status !== "ready")
    notices.push({ runId: run.id, kind: "review", subject: summary.review.at ?? "" });
  const finished = summary.outcome && !run.summary?.outcome;
  return finished ? [...notices, { runId: run.id, kind: "finished", subject: summary.outcome ?? "" }] : notices;
}

/** Puts into the outbox what is new in each run's summary, against the one that people could see before. */
export const noticeRunChanges: FoldListener = (tx, folded) => addNotices(tx, folded.flatMap(noticesOf));
