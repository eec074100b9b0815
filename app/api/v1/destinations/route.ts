import { pageOfAll } from "@/lib/access/page-of-all";
import { route } from "@/lib/http/route";
import { createDestination, listDestinations } from "@/lib/notify/destinations";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const GET = route(notifyOperations.listDestinations, async ({ query }) =>
  Response.json(pageOfAll(await listDestinations(), query)),
);

export const POST = route(notifyOperations.createDestination, async ({ caller, body }) =>
  Response.json(await createDestination(caller, body), { status: 201 }),
);
