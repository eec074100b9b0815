import { accessOperations } from "@/lib/protocol/operations/access";
import { giveToken, revokeToken } from "@/lib/server/access/tokens";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const DELETE = route(accessOperations.revokeToken, async ({ ctx, params }) => {
  const token = await revokeToken(ctx, params.id);
  return token ? Response.json(token) : notFound("token");
});

export const PATCH = route(accessOperations.changeToken, async ({ ctx, params, body }) => {
  const token = await giveToken(ctx, params.id, body.ownerId);
  return token ? Response.json(token) : notFound("token");
});
