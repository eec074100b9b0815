import { reviewOperations } from "@/lib/protocol/operations/reviews";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { pastReviews } from "@/lib/server/reviews/read";
import { currentRunId } from "@/lib/server/runs/read";

export const GET = route(reviewOperations.listReviews, async ({ ctx, params }) => {
  const id = await currentRunId(ctx, params.id);
  return id ? Response.json({ items: await pastReviews(ctx, id) }) : notFound("run");
});
