import { requestOperations } from "@/lib/protocol/operations/requests";
import { route } from "@/lib/server/http/route";
import { problem } from "@/lib/server/platform/problem";
import { openRequest } from "@/lib/server/requests/open";
import { listRequests } from "@/lib/server/requests/read";

export const GET = route(requestOperations.listRequests, async ({ ctx, query }) =>
  Response.json(await listRequests(ctx, query)),
);

export const POST = route(requestOperations.openRequest, async ({ ctx, body }) => {
  const { kind, request } = await openRequest(ctx, body);
  if (kind !== "key_reused") return Response.json(request, { status: kind === "created" ? 201 : 200 });
  return problem(
    409,
    kind,
    `This run has asked something else under the key "${body.key}". Give each request its own key.`,
  );
});
