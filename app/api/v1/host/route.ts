import { hostOperations } from "@/lib/protocol/operations/hosts";
import { changeOwnHost } from "@/lib/server/hosts/change";
import { standingOf } from "@/lib/server/hosts/standing";
import { route } from "@/lib/server/http/route";

export const GET = route(hostOperations.getStanding, async ({ ctx, query, request }) =>
  Response.json(await standingOf(ctx, query, request.signal)),
);

export const POST = route(hostOperations.changeOwnHost, async ({ ctx, body }) =>
  Response.json(await changeOwnHost(ctx, body)),
);
