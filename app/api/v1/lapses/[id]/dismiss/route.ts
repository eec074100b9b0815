import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { insightOperations } from "@/lib/protocol/operations/insights";
import { dismissLapse } from "@/lib/schedules/lapses";

export const POST = route(insightOperations.dismissLapse, async ({ caller, params }) => {
  const lapse = await dismissLapse(caller, params.id);
  return lapse ? Response.json(lapse) : notFound("missed or doubled start");
});
