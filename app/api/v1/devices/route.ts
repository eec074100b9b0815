import { pageOfAll } from "@/lib/access/page-of-all";
import { listDevices } from "@/lib/devices/list";
import { route } from "@/lib/http/route";
import { deviceOperations } from "@/lib/protocol/operations/devices";

export const GET = route(deviceOperations.listDevices, async ({ caller, query }) =>
  Response.json(pageOfAll(await listDevices(caller), query)),
);
