import { insightOperations } from "@/lib/protocol/operations/insights";
import { route } from "@/lib/server/http/route";
import { readInsights } from "@/lib/server/insights/read";
import { notFound } from "@/lib/server/platform/problem";

export const GET = route(insightOperations.getInsights, async ({ ctx, query }) => {
  const insights = await readInsights(ctx, query);
  return insights ? Response.json(insights) : notFound("project");
});
