import { accessOperations } from "@/lib/protocol/operations/access";
import { createAgentToken } from "@/lib/server/access/tokens";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const POST = route(accessOperations.createAgentToken, async ({ ctx, params, body }) => {
  const made = await createAgentToken(ctx, params.project, body.name, body.ownerId);
  return made ? Response.json(made, { status: 201 }) : notFound("project");
});
