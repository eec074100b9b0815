import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { changeDestination, removeDestination, withId } from "@/lib/notify/destinations";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const PATCH = route(notifyOperations.changeDestination, async ({ caller, params, body }) => {
  const changed = await changeDestination(caller, withId(params.id), body);
  return changed ? Response.json(changed) : notFound("destination");
});

export const DELETE = route(notifyOperations.removeDestination, async ({ caller, params }) => {
  const removed = await removeDestination(caller, withId(params.id));
  return removed ? Response.json(removed) : notFound("destination");
});
