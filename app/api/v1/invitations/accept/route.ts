import { accessOperations } from "@/lib/protocol/operations/access";
import { acceptInvitation } from "@/lib/server/access/invitations";
import { route } from "@/lib/server/http/route";
import { problem } from "@/lib/server/platform/problem";

export const POST = route(accessOperations.acceptInvitation, async ({ ctx, body }) => {
  const person = await acceptInvitation(ctx, body);
  if (person) return Response.json(person, { status: 201 });
  return problem(403, "bad_link", "This invitation was used or revoked, or has expired. Ask an owner for a new one.");
});
