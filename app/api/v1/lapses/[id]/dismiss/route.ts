import { insightOperations } from "@/lib/protocol/operations/insights";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { dismissLapse } from "@/lib/server/schedules/lapses";

export const POST = route(insightOperations.dismissLapse, async ({ ctx, params }) => {
  const lapse = await dismissLapse(ctx, params.id);
  return lapse ? Response.json(lapse) : notFound("missed or doubled start");
});
