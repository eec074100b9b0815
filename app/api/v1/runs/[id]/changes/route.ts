import { reviewOperations } from "@/lib/protocol/operations/reviews";
import { readChanges } from "@/lib/server/changes/read";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { getRun } from "@/lib/server/runs/read";

export const GET = route(reviewOperations.getChanges, async ({ ctx, params, query }) => {
  const run = await getRun(ctx, params.id);
  if (!run) return notFound("run");
  const changes = await readChanges(ctx, run, query);
  return changes ? Response.json(changes) : notFound("snapshot");
});
