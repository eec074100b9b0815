import { revokeInvitation } from "@/lib/access/invitations";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const DELETE = route(accessOperations.revokeInvitation, async ({ caller, params }) => {
  const invitation = await revokeInvitation(caller, params.id);
  return invitation ? Response.json(invitation) : notFound("invitation");
});
