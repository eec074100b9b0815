import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { useReviewDraft } from "@/components/changes/use-review-draft";
import { callApi } from "@/components/ui/call-api";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { ReviewInput } from "@/lib/protocol/reviews";
import { plural } from "@/lib/text/format";
import { useLostReviews } from "./lost-reviews";

export interface ReviewTarget {
  runId: string;
  title: string;
  /** The snapshot that the person saw. */
  tree: string | null;
  readyAt?: string;
  /** When the run's latest review was made. */
  lastReviewAt: number | null;
  /** Where they go once it is recorded. Null: they stay. */
  nextHref: string | null;
}

/** As in "your note and 2 comments". Empty for an empty draft. */
export const draftInWords = ({ note, comments }: Pick<ReviewInput, "note" | "comments">) =>
  [note?.trim() && "note", comments?.length && plural(comments.length, "comment")].filter(Boolean).join(" and ");

/** Sends the draft as a review. The draft is discarded only once the server has it. */
export function useReview({ runId, title, tree, readyAt, lastReviewAt, nextHref }: ReviewTarget) {
  const router = useRouter();
  const hydrated = useHydrated();
  const draft = useReviewDraft(runId);
  const [lost, setLost] = useLostReviews();
  const [sending, setSending] = useState(false);
  const [leaving, startLeaving] = useTransition();
  const [error, setError] = useState<string | null>(null);

  /** False if it is worth trying again as it is. */
  async function send(outcome: ReviewInput["outcome"]): Promise<boolean> {
    setSending(true);
    setError(null);
    const { note, comments } = draft;
    const from = location.pathname;
    const result = await callApi("POST", `/api/v1/runs/${runId}/review`, { outcome, tree, readyAt, note, comments });
    setSending(false);
    const others = lost.filter((one) => one.runId !== runId);
    if (result.ok) {
      draft.discard();
      if (others.length < lost.length) setLost(others);
    } else if (result.status === 409 || result.status === 404) {
      setLost([...others, { runId, title, reason: result.detail }]);
    } else {
      // The person may have closed the sheet or left the screen by now.
      const unanswered = result.status < 400 || result.status >= 500 ? { outcome, after: lastReviewAt } : undefined;
      setLost([...others, { runId, title, reason: unanswered ? "Open the run to see." : result.detail, unanswered }]);
      setError(result.detail);
      return false;
    }
    // Someone who went elsewhere during a slow send stays there.
    const goesOn = result.ok && nextHref !== null && location.pathname === from;
    startLeaving(() => (goesOn ? router.push(nextHref) : router.refresh()));
    return true;
  }

  return { draft, send, sending, error, busy: sending || leaving || !hydrated };
}
