import { limitOperations } from "@/lib/protocol/operations/limits";
import { route } from "@/lib/server/http/route";
import { changeLimits, getLimits, setLimits } from "@/lib/server/limits/set";
import { notFound } from "@/lib/server/platform/problem";

export const GET = route(limitOperations.getLimits, async ({ ctx, params }) => {
  const report = await getLimits(ctx, params.id);
  return report ? Response.json(report) : notFound("run");
});

export const PUT = route(limitOperations.setLimits, async ({ ctx, params, body }) => {
  const report = await setLimits(ctx, params.id, body);
  return report ? Response.json(report) : notFound("run");
});

export const PATCH = route(limitOperations.changeLimits, async ({ ctx, params, body }) => {
  const report = await changeLimits(ctx, params.id, body);
  return report ? Response.json(report) : notFound("run");
});
