import { accessOperations } from "@/lib/protocol/operations/access";
import { revokeInvitation } from "@/lib/server/access/invitations";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const DELETE = route(accessOperations.revokeInvitation, async ({ ctx, params }) => {
  const invitation = await revokeInvitation(ctx, params.id);
  return invitation ? Response.json(invitation) : notFound("invitation");
});
