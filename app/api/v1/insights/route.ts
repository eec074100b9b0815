import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { insightOperations } from "@/lib/protocol/operations/insights";
import { readInsights } from "@/lib/insights/read";

export const GET = route(insightOperations.getInsights, async ({ query }) => {
  const insights = await readInsights(query);
  return insights ? Response.json(insights) : notFound("project");
});
