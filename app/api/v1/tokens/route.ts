import { accessOperations } from "@/lib/protocol/operations/access";
import { createPersonalToken, listTokens } from "@/lib/server/access/tokens";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";

export const GET = route(accessOperations.listTokens, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listTokens(ctx), query)),
);

export const POST = route(accessOperations.createPersonalToken, async ({ ctx, body }) =>
  Response.json(await createPersonalToken(ctx, body.name), { status: 201 }),
);
