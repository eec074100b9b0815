import { invite, listInvitations } from "@/lib/access/invitations";
import { pageOfAll } from "@/lib/access/page-of-all";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const GET = route(accessOperations.listInvitations, async ({ query }) =>
  Response.json(pageOfAll(await listInvitations(), query)),
);

export const POST = route(accessOperations.invite, async ({ caller, body }) => {
  const invitation = await invite(caller, body);
  if (invitation) return Response.json(invitation, { status: 201 });
  return problem(409, "already_here", `${body.email} has an account already. Change their role instead.`);
});
