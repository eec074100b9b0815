import { z } from "zod";
import { fileChanges, runChanges } from "../changes";
import { name, waitSeconds } from "../fields";
import { pastReview, review, reviewInput } from "../reviews";
import { run } from "../runs";
import { operations } from "./operation";

export const reviewOperations = operations({
  getChanges: {
    method: "GET",
    path: "/api/v1/runs/{id}/changes",
    summary: "Get the files that a run has changed, each with its diff",
    access: ["viewer"],
    query: z.object({
      tree: name.optional().describe("An earlier snapshot, in place of the latest"),
      since: z.enum(["review"]).optional().describe("Only what has changed since your last review, if you made one"),
    }),
    replies: { 200: runChanges },
  },
  getPushChanges: {
    method: "GET",
    path: "/api/v1/requests/{id}/changes",
    summary: "Get the files that a request's `git push` would send, each with its diff",
    access: ["viewer"],
    replies: { 200: fileChanges },
  },
  listReviews: {
    method: "GET",
    path: "/api/v1/runs/{id}/reviews",
    summary: "List a run's latest 50 reviews with their comments, newest first",
    access: ["viewer"],
    replies: { 200: z.object({ items: z.array(pastReview) }) },
  },
  reviewRun: {
    method: "POST",
    path: "/api/v1/runs/{id}/review",
    summary: "Accept a run's latest work, or send it back to the agent. Accepting merges nothing",
    access: ["reviewer"],
    body: reviewInput,
    replies: { 200: run },
  },
  waitForReview: {
    method: "GET",
    path: "/api/v1/review",
    summary: "Get a run's review, waiting up to `wait` seconds until its work is accepted or sent back",
    access: ["agent"],
    query: z.object({ run: name, wait: waitSeconds }),
    replies: { 200: review },
  },
});
