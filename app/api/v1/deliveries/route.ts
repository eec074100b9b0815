import { notifyOperations } from "@/lib/protocol/operations/notify";
import { route } from "@/lib/server/http/route";
import { listDeliveries } from "@/lib/server/notify/delivery-log";

export const GET = route(notifyOperations.listDeliveries, async ({ ctx, query }) =>
  Response.json(await listDeliveries(ctx, query)),
);
