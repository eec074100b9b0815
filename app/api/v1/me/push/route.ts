import { route } from "@/lib/http/route";
import { changeDestination, removeDestination } from "@/lib/notify/destinations";
import { notSubscribed, pushStandingOf, subscribe, thisDevice } from "@/lib/notify/subscribe";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const GET = route(notifyOperations.getPush, async ({ caller }) => Response.json(await pushStandingOf(caller)));

export const PUT = route(notifyOperations.subscribePush, async ({ caller, body }) =>
  Response.json(await subscribe(caller, body)),
);

export const PATCH = route(notifyOperations.changePush, async ({ caller, body }) => {
  const changed = await changeDestination(caller, thisDevice(caller), body);
  return changed ? Response.json(changed) : notSubscribed();
});

export const DELETE = route(notifyOperations.unsubscribePush, async ({ caller }) => {
  const removed = await removeDestination(caller, thisDevice(caller));
  return removed ? Response.json(removed) : notSubscribed();
});
