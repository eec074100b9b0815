import { useDraft } from "@/components/ui/use-draft";
import type { ReviewComment } from "@/lib/protocol/reviews";

/** `text` is blank until the person types. */
export interface DraftComment extends ReviewComment {
  id: string;
}

const NO_COMMENTS: DraftComment[] = [];

/** Apart from the note, so that typing a note does not render the diff again. */
export const useDraftComments = (runId: string) => useDraft(`review-comments.${runId}`, NO_COMMENTS);

/** The review that a person is writing. It belongs to the run and not to a snapshot, so a new snapshot loses nothing. */
export function useReviewDraft(runId: string) {
  const [note, setNote] = useDraft(`review-note.${runId}`, "");
  const [drafts, setDrafts] = useDraftComments(runId);
  return {
    note,
    setNote: (text: string) => setNote(text || null),
    /** As `POST /runs/{id}/review` takes them. */
    comments: drafts.filter(({ text }) => text.trim()).map(({ id: _, ...comment }): ReviewComment => comment),
    /** For when the review has been recorded. */
    discard() {
      setNote(null);
      setDrafts(null);
    },
  };
}
