import { reviewOperations } from "@/lib/protocol/operations/reviews";
import { route } from "@/lib/server/http/route";
import { notFound, problem, refusedField } from "@/lib/server/platform/problem";
import { recordReview } from "@/lib/server/reviews/record";
import { currentRunId, getRun } from "@/lib/server/runs/read";

export const POST = route(reviewOperations.reviewRun, async ({ ctx, params, body }) => {
  const id = await currentRunId(ctx, params.id);
  const result = id ? await recordReview(ctx, id, body) : "not_found";
  const run = id && (await getRun(ctx, id));
  if (!run) return notFound("run");
  switch (result) {
    case "recorded":
      return Response.json(run);
    case "not_found":
      return notFound("run");
    case "tree_missing":
      throw refusedField(422, "invalid_body", {
        field: "tree",
        code: "required",
        message: "Give the `tree` that you reviewed, from the run's `changes`.",
      });
    case "nothing_to_review":
      return problem(409, result, "This run has no snapshot, and did not ask for a review.");
    case "stale":
      return problem(409, "stale_review", "The work has changed since you opened it. Look at the new changes first.", {
        run,
      });
    case "already_reviewed": {
      const what = run.review.status === "accepted" ? "accepted this work" : "sent this work back";
      return problem(409, result, `${run.review.by} has already ${what}.`, { run });
    }
  }
});
