import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { changeDestination, removeDestination, withId } from "@/lib/server/notify/destinations";
import { notFound } from "@/lib/server/platform/problem";

export const PATCH = route(notifyOperations.changeDestination, async ({ ctx, params, body }) => {
  const changed = await changeDestination(ctx, withId(params.id), body);
  return changed ? Response.json(changed) : notFound("destination");
});

export const DELETE = route(notifyOperations.removeDestination, async ({ ctx, params }) => {
  const removed = await removeDestination(ctx, withId(params.id));
  return removed ? Response.json(removed) : notFound("destination");
});
