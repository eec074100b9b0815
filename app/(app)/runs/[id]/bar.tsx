import { ReviewButtons } from "@/components/review/review-buttons";
import { NotDelivered, ReviewedBy, SentBackDelivery } from "@/components/review/review-outcome";
import { UnsentReview } from "@/components/review/unsent-review";
import { WithControls } from "@/components/review/with-controls";
import { RunControls, targetOf } from "@/components/run/run-bar";
import { ActionBar } from "@/components/ui/action-bar";
import { ButtonLink } from "@/components/ui/button";
import { hasExited, resumeCommand } from "@/lib/present/commands";
import { questionOf } from "@/lib/present/result";
import { concernsOf, workToReview } from "@/lib/present/review";
import type { RunTab } from "@/lib/present/run-tabs";
import type { Run } from "@/lib/protocol/runs";
import type { RunFrame } from "@/lib/server/screens/run";

function exitedHintOf(run: Run): string | undefined {
  if (!hasExited(run)) return undefined;
  return resumeCommand(run)
    ? "The agent has exited. You will get a command that continues it with this."
    : "The agent has exited, so it gets this only if its run is started again.";
}

type Props = { run: Run; frame: RunFrame; tab: RunTab; nowHref: string; now: number };

/** For a reviewer: the review or what became of it, and the controls of a run that can still be reached. */
export function RunBar({ run, frame, tab, nowHref, now }: Props) {
  const { directives, live, imported, queue, review } = frame;
  const controls = run.state !== "finished" && !imported && <RunControls {...{ run, directives, live }} />;
  if (!frame.isReviewable) return controls && <ActionBar narrow>{controls}</ActionBar>;
  const nextHref = queue.nextId ? `/runs/${queue.nextId}` : nowHref;
  const { status } = run.review;
  const isReviewed = status === "accepted" || status === "sent_back";
  const directive = directives.find(({ id }) => id === review?.directive);
  const undeliveredBy = !isReviewed && directive?.status === "queued" && review?.by;
  const wantsReply =
    status === "ready" ? questionOf(run) !== null : status === "none" && run.idle?.reason === "needs_person";
  const concerns = [
    undeliveredBy && `The agent has not got what ${undeliveredBy} sent back. Accepting withdraws it.`,
    frame.changesUnknown && "Loopwatch has not been told which files changed.",
    ...concernsOf(run, frame.verdict),
  ].flatMap((concern) => concern || []);
  return (
    <ActionBar narrow>
      <UnsentReview
        runId={run.id}
        isReviewed={isReviewed}
        recorded={
          review && {
            note: review.note,
            comments: review.comments,
            outcome: review.outcome,
            at: review.at,
            mine: review.mine,
          }
        }
      />
      {status === "sent_back" && <SentBackDelivery run={run} directive={directive} now={now} />}
      {undeliveredBy && <NotDelivered run={run} by={undeliveredBy} />}
      <WithControls
        controls={controls}
        urgent={run.state === "stuck" || run.state === "paused" || (wantsReply && !hasExited(run))}
      >
        {isReviewed ? (
          <div className="flex items-center justify-between gap-3">
            <ReviewedBy review={run.review} />
            <ButtonLink href={nextHref} className="shrink-0">
              {queue.nextId ? "Next run" : "Back to Now"}
            </ButtonLink>
          </div>
        ) : (
          <ReviewButtons
            {...targetOf(run)}
            {...workToReview(run)}
            lastReviewAt={review?.at ?? null}
            nextHref={nextHref}
            concerns={concerns}
            exitedHint={exitedHintOf(run)}
            diff={tab === "changes" ? "open" : frame.tabs.includes("changes") ? "elsewhere" : "none"}
          />
        )}
      </WithControls>
    </ActionBar>
  );
}
