import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { limitOperations } from "@/lib/protocol/operations/limits";
import { getLimits, setLimits } from "@/lib/runs/limits/set";

export const GET = route(limitOperations.getLimits, async ({ caller, params }) => {
  const report = await getLimits(caller, params.id);
  return report ? Response.json(report) : notFound("run");
});

export const PUT = route(limitOperations.setLimits, async ({ caller, params, body }) => {
  const report = await setLimits(caller, params.id, body);
  return report ? Response.json(report) : notFound("run");
});
