import { createAgentToken } from "@/lib/access/tokens";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const POST = route(accessOperations.createAgentToken, async ({ caller, params, body }) => {
  const made = await createAgentToken(caller, params.project, body.name);
  return made ? Response.json(made, { status: 201 }) : notFound("project");
});
