import { pageOfAll } from "@/lib/access/page-of-all";
import { listPeople } from "@/lib/access/people";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const GET = route(accessOperations.listPeople, async ({ query }) =>
  Response.json(pageOfAll(await listPeople(), query)),
);
