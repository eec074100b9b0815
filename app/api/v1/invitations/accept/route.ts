import { acceptInvitation } from "@/lib/access/invitations";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const POST = route(accessOperations.acceptInvitation, async ({ body }) => {
  const person = await acceptInvitation(body);
  if (person) return Response.json(person, { status: 201 });
  return problem(403, "bad_link", "This invitation was used or revoked, or has expired. Ask an owner for a new one.");
});
