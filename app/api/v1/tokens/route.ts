import { pageOfAll } from "@/lib/access/page-of-all";
import { createPersonalToken, listTokens } from "@/lib/access/tokens";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const GET = route(accessOperations.listTokens, async ({ caller, query }) =>
  Response.json(pageOfAll(await listTokens(caller), query)),
);

export const POST = route(accessOperations.createPersonalToken, async ({ caller, body }) =>
  Response.json(await createPersonalToken(caller, body.name), { status: 201 }),
);
