import { accessOperations } from "@/lib/protocol/operations/access";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { removeMember, setMember } from "@/lib/server/projects/members";

export const PUT = route(accessOperations.setMember, async ({ ctx, params, body }) =>
  Response.json(await setMember(ctx, params.project, params.id, body.role)),
);

export const DELETE = route(accessOperations.removeMember, async ({ ctx, params }) => {
  const member = await removeMember(ctx, params.project, params.id);
  return member ? Response.json(member) : notFound("member");
});
