import { changeOwnHost } from "@/lib/hosts/change";
import { standingOf } from "@/lib/hosts/standing";
import { route } from "@/lib/http/route";
import { hostOperations } from "@/lib/protocol/operations/hosts";

export const GET = route(hostOperations.getStanding, async ({ caller, query, request }) =>
  Response.json(await standingOf(caller, query, request.signal)),
);

export const POST = route(hostOperations.changeOwnHost, async ({ caller, body }) =>
  Response.json(await changeOwnHost(caller, body)),
);
