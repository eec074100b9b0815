import { accessOperations } from "@/lib/protocol/operations/access";
import { listPeople } from "@/lib/server/access/people";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";

export const GET = route(accessOperations.listPeople, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listPeople(ctx), query)),
);
