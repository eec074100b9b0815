import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { MAX_COMMENTS } from "@/lib/protocol/review-limits";
import type { PastReview } from "@/lib/protocol/reviews";
import { groupBy } from "@/lib/values/group-by";
import type { CommentActions, ShownComment } from "./comments";
import { useDraftComments } from "./use-review-draft";

/** The comments of earlier reviews and of the draft, by path, and the ways to change the draft's. */
export function useComments(runId: string, reviews: PastReview[], tree: string | null) {
  const [drafts, setDrafts] = useDraftComments(runId);
  const [openId, setOpenId] = useState<string | null>(null);
  const [isRefused, setRefused] = useState(false);
  const latest = useRef({ drafts, setDrafts });
  useLayoutEffect(() => {
    latest.current = { drafts, setDrafts };
  });

  const actions = useMemo((): CommentActions => {
    const save = (next: typeof drafts) => latest.current.setDrafts(next.length > 0 ? next : null);
    const written = () => latest.current.drafts.filter(({ text }) => text.trim());
    function show(id: string | null, next = written()) {
      save(next);
      setOpenId(id);
    }
    return {
      add(path, place) {
        if (written().length >= MAX_COMMENTS) return setRefused(true);
        // Not `crypto.randomUUID`, which plain HTTP lacks.
        const id = Math.random().toString(36).slice(2);
        show(id, [...written(), { id, path, ...place, text: "" }]);
      },
      open: (id) => show(id, latest.current.drafts),
      write: (id, text) => save(latest.current.drafts.map((one) => (one.id === id ? { ...one, text } : one))),
      close: () => show(null),
      remove(id) {
        const others = written().filter((one) => one.id !== id);
        show(null, others);
      },
    };
  }, []);

  const earlier = reviews.toReversed().flatMap((review, round) =>
    review.comments.map((comment, at) => ({
      ...comment,
      id: `${round}.${at}`,
      review,
      isSameTree: review.tree === tree,
    })),
  );
  const own = drafts
    .map((one) => ({ ...one, isOpen: one.id === openId }))
    .filter((one) => one.isOpen || one.text.trim());
  const byPath: Map<string, ShownComment[]> = groupBy<ShownComment, string>([...earlier, ...own], ({ path }) => path);
  return { byPath, actions, isFull: isRefused && drafts.length >= MAX_COMMENTS };
}
