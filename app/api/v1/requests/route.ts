import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { requestOperations } from "@/lib/protocol/operations/requests";
import { openRequest } from "@/lib/requests/open";
import { listRequests } from "@/lib/requests/read";

export const GET = route(requestOperations.listRequests, async ({ caller, query }) =>
  Response.json(await listRequests(caller, query)),
);

export const POST = route(requestOperations.openRequest, async ({ caller, body }) => {
  const { kind, request } = await openRequest(caller, body);
  if (kind !== "key_reused") return Response.json(request, { status: kind === "created" ? 201 : 200 });
  return problem(
    409,
    kind,
    `This run has asked something else under the key "${body.key}". Give each request its own key.`,
  );
});
