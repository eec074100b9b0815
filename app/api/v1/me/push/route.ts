import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { changeDestination, removeDestination } from "@/lib/server/notify/destinations";
import { notSubscribed, pushStandingOf, subscribe, thisDevice } from "@/lib/server/notify/subscribe";

export const GET = route(notifyOperations.getPush, async ({ ctx }) => Response.json(await pushStandingOf(ctx)));

export const PUT = route(notifyOperations.subscribePush, async ({ ctx, body, request }) => {
  // A write with a cookie gets here only with the Origin of one of our pages, which no proxy rewrites as it may the host.
  const origin = request.headers.get("origin") ?? ctx.caller.baseUrl;
  return Response.json(await subscribe(ctx, body, origin));
});

export const PATCH = route(notifyOperations.changePush, async ({ ctx, body }) => {
  const changed = await changeDestination(ctx, thisDevice(ctx.caller), body);
  return changed ? Response.json(changed) : notSubscribed();
});

export const DELETE = route(notifyOperations.unsubscribePush, async ({ ctx }) => {
  const removed = await removeDestination(ctx, thisDevice(ctx.caller));
  return removed ? Response.json(removed) : notSubscribed();
});
