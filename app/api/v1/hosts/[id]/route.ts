import { hostOperations } from "@/lib/protocol/operations/hosts";
import { changeHost, removeHost } from "@/lib/server/hosts/change";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";

export const PATCH = route(hostOperations.changeHost, async ({ ctx, params, body }) => {
  const host = await changeHost(ctx, params.id, body);
  return host ? Response.json(host) : notFound("host");
});

export const DELETE = route(hostOperations.removeHost, async ({ ctx, params }) => {
  const host = await removeHost(ctx, params.id);
  return host ? Response.json(host) : notFound("host");
});
