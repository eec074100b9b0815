import { revokeToken } from "@/lib/access/tokens";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const DELETE = route(accessOperations.revokeToken, async ({ caller, params }) => {
  const token = await revokeToken(caller, params.id);
  return token ? Response.json(token) : notFound("token");
});
