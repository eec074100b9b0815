import { route } from "@/lib/http/route";
import { listDeliveries } from "@/lib/notify/delivery-log";
import { notifyOperations } from "@/lib/protocol/operations/notify";

export const GET = route(notifyOperations.listDeliveries, async ({ caller, query }) =>
  Response.json(await listDeliveries(caller, query)),
);
