import { deviceOperations } from "@/lib/protocol/operations/devices";
import { listDevices } from "@/lib/server/devices/list";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";

export const GET = route(deviceOperations.listDevices, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listDevices(ctx), query)),
);
