import { accessOperations } from "@/lib/protocol/operations/access";
import { invite, listInvitations } from "@/lib/server/access/invitations";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";
import { refusedField } from "@/lib/server/platform/problem";

export const GET = route(accessOperations.listInvitations, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listInvitations(ctx), query)),
);

export const POST = route(accessOperations.invite, async ({ ctx, body }) => {
  const invitation = await invite(ctx, body);
  if (invitation) return Response.json(invitation, { status: 201 });
  throw refusedField(409, "already_here", {
    field: "email",
    code: "taken",
    message: `${body.email} has an account already. Change their role instead.`,
  });
});
