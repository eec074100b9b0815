import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { readInsights } from "@/lib/insights/read";
import { insightOperations } from "@/lib/protocol/operations/insights";

export const GET = route(insightOperations.getInsights, async ({ query }) => {
  const insights = await readInsights(query);
  return insights ? Response.json(insights) : notFound("project");
});
