import { z } from "zod";
import { name, timestamp } from "./fields";
import { MAX_COMMENT_LENGTH, MAX_COMMENTS, MAX_QUOTE_LENGTH } from "./review-limits";

const REVIEW_STATUSES = ["none", "ready", "accepted", "sent_back"] as const;

/** Where the latest work stands. While it is `ready`, `at` is since when. */
export const review = z.object({
  status: z.enum(REVIEW_STATUSES),
  tree: z.string().nullable(),
  by: z.string().nullable(),
  at: timestamp.nullable(),
  note: z.string().nullable(),
  /** For work that was sent back: when the agent got it, and when it went on. */
  deliveredAt: timestamp.optional(),
  resumedAt: timestamp.optional(),
});
export type Review = z.infer<typeof review>;

export const NO_REVIEW: Review = { status: "none", tree: null, by: null, at: null, note: null };

export const reviewComment = z.object({
  path: z.string().min(1).max(4000),
  line: z.int().min(0).optional(),
  /** `old`: the line was removed, and `line` counts in the file as it was. */
  side: z.enum(["old", "new"]).optional(),
  /** The line's text, so that the agent finds it after the lines have moved. */
  quote: z.string().max(MAX_QUOTE_LENGTH).optional(),
  text: z.string().max(MAX_COMMENT_LENGTH).regex(/\S/, "must not be blank"),
});
export type ReviewComment = z.infer<typeof reviewComment>;

export const pastReview = z.object({
  outcome: z.enum(["accepted", "sent_back"]),
  tree: z.string().nullable(),
  by: z.string(),
  /** The caller made it. */
  mine: z.boolean(),
  at: timestamp,
  note: z.string().nullable(),
  comments: z.array(reviewComment),
});
export type PastReview = z.infer<typeof pastReview>;

export const reviewInput = z
  .object({
    outcome: z.enum(["accepted", "sent_back"]),
    /** The snapshot that the person saw. Required where the run has one. */
    tree: name.nullable().optional(),
    /** For work with no snapshot: `review.at` as the person saw it. The review is stale if the work has gone on since. */
    readyAt: timestamp.optional(),
    note: z.string().max(16_000).optional(),
    comments: z.array(reviewComment).max(MAX_COMMENTS).optional(),
  })
  .refine(({ outcome, note, comments }) => outcome === "accepted" || Boolean(note?.trim() || comments?.length), {
    path: ["note"],
    error: "must say what the agent should change",
  });
export type ReviewInput = z.infer<typeof reviewInput>;
