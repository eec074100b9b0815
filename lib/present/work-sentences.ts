// Snapshots, plan items and reviews in words, for the Activity tab and the report.

import type { RecordedReview } from "@/lib/core/log";
import type { EventOf, ItemState } from "../protocol/events";
import type { ReviewComment } from "../protocol/reviews";
import { plural } from "../text/format";

export function snapshotSentence({ tree, base, files, truncated }: EventOf<"snapshot">): string {
  if (!files && tree !== base) return "The work was noted, with no list of files";
  if (!files?.length) return "No files differ from the run's start";
  const total = (key: "added" | "removed") => files.reduce((sum, file) => sum + (file[key] ?? 0), 0);
  const lines = total("added") + total("removed") > 0 ? `, +${total("added")} −${total("removed")}` : "";
  return `${truncated ? "At least " : ""}${plural(files.length, "file")} changed so far${lines}`;
}

export const ITEM_LABELS: Record<ItemState, string> = {
  todo: "To do",
  doing: "In progress",
  done: "Done",
  blocked: "Blocked",
  dropped: "Dropped",
};

export function reviewSentence({ by, outcome, comments }: RecordedReview): string {
  const count = comments.length > 0 ? `, with ${plural(comments.length, "comment")}` : "";
  return `${by} ${outcome === "accepted" ? "accepted the work" : "sent the work back"}${count}`;
}

export const commentLine = ({ path, line, text }: ReviewComment) =>
  `${path}${line === undefined ? "" : `:${line}`}: ${text}`;
