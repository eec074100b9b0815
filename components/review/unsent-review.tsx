"use client";

import { useEffect } from "react";
import { useReviewDraft } from "@/components/changes/use-review-draft";
import { Button } from "@/components/ui/button";
import { commentLine } from "@/lib/present/work-sentences";
import type { ReviewComment } from "@/lib/protocol/reviews";
import { useLostReviews } from "./lost-reviews";
import { draftInWords } from "./use-review";

type Words = { note: string | null; comments: ReviewComment[] };

const textOf = ({ note, comments }: Words) => [note?.trim(), ...comments.map(commentLine)].filter(Boolean).join("\n");

interface Props {
  runId: string;
  /** The run's latest review. */
  recorded: (Words & { outcome: string; at: number; mine: boolean }) | null;
  /** That review still holds, so the draft cannot be sent now. */
  isReviewed: boolean;
}

/** A draft for work that has been reviewed. One that was recorded after all, its reply being lost, is discarded. */
export function UnsentReview({ runId, recorded, isReviewed }: Props) {
  const draft = useReviewDraft(runId);
  const [lost, setLost] = useLostReviews();
  const text = textOf(draft);
  const { unanswered } = lost.find((one) => one.runId === runId) ?? {};
  const isSame = recorded !== null && text === textOf(recorded);
  // The agent may have answered since, and the comments must not go to it twice.
  const arrived =
    isSame && recorded.mine && unanswered?.outcome === recorded.outcome && unanswered.after !== recorded.at;
  const wasSent = arrived || (isReviewed && isSame && text !== "");
  useEffect(() => {
    if (wasSent && text) draft.discard();
    if (arrived) setLost(lost.filter((one) => one.runId !== runId));
  });
  if (!isReviewed || !text || wasSent) return null;
  return (
    <div className="flex items-center gap-3 rounded-xl bg-warn-soft px-3 py-2 text-sm">
      <div className="min-w-0 flex-1">
        <p className="font-semibold text-warn">Not sent: your {draftInWords(draft)}</p>
        <p className="line-clamp-4 whitespace-pre-wrap">{text}</p>
      </div>
      <Button onClick={draft.discard}>Discard</Button>
    </div>
  );
}
