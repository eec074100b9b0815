import { reviewOperations } from "@/lib/protocol/operations/reviews";
import { readPushChanges } from "@/lib/server/changes/read";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { findRequest } from "@/lib/server/requests/read";

export const GET = route(reviewOperations.getPushChanges, async ({ ctx, params }) => {
  const found = await findRequest(ctx, params.id);
  return found ? Response.json(await readPushChanges(ctx, found.request)) : notFound("request");
});
