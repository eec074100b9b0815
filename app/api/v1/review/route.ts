import { reviewOperations } from "@/lib/protocol/operations/reviews";
import { route } from "@/lib/server/http/route";
import { waitForReview } from "@/lib/server/reviews/wait";

export const GET = route(reviewOperations.waitForReview, async ({ ctx, query, request }) =>
  Response.json(await waitForReview(ctx, query.run, query.wait, request.signal)),
);
