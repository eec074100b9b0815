import { accessOperations } from "@/lib/protocol/operations/access";
import { unlinkIdentity } from "@/lib/server/access/identities";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const DELETE = route(accessOperations.unlinkIdentity, async ({ ctx, params }) => {
  const person = await unlinkIdentity(ctx, params.id);
  return person ? Response.json(person) : notFound("person");
});
