import { accessOperations } from "@/lib/protocol/operations/access";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";
import { notFound } from "@/lib/server/platform/problem";
import { listMembers } from "@/lib/server/projects/members";

export const GET = route(accessOperations.listMembers, async ({ ctx, params, query }) => {
  const members = await listMembers(ctx, params.project);
  return members ? Response.json(pageOfAll(members, query)) : notFound("project");
});
