import { useDraft } from "@/components/ui/use-draft";

export interface LostReview {
  runId: string;
  title: string;
  reason: string;
  /** No reply came. `after` is when the run's last review before it was made. */
  unanswered?: { outcome: string; after: number | null };
}

const NONE_LOST: LostReview[] = [];

/** Reviews that were refused, or got no reply. They are kept like drafts, so that they are said on every screen until dismissed. */
export const useLostReviews = () => useDraft("lost-reviews", NONE_LOST);
