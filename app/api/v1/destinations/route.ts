import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { createDestination, listDestinations } from "@/lib/server/notify/destinations";
import { pageOfAll } from "@/lib/server/platform/paging";

export const GET = route(notifyOperations.listDestinations, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listDestinations(ctx), query)),
);

export const POST = route(notifyOperations.createDestination, async ({ ctx, body }) =>
  Response.json(await createDestination(ctx, body), { status: 201 }),
);
