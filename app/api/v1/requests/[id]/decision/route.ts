import { requestOperations } from "@/lib/protocol/operations/requests";
import { route } from "@/lib/server/http/route";
import { notFound, problem } from "@/lib/server/platform/problem";
import { alreadyClosed } from "@/lib/server/requests/already-closed";
import { decideRequest } from "@/lib/server/requests/decide";

export const POST = route(requestOperations.decideRequest, async ({ ctx, params, body }) => {
  const result = await decideRequest(ctx, params.id, body);
  switch (result.kind) {
    case "recorded":
      return Response.json(result.request);
    case "already_closed":
      return alreadyClosed(result.request);
    case "does_not_fit":
      return problem(422, result.kind, result.why);
    case "not_an_approver":
      return problem(403, result.kind, result.why);
    case "not_found":
      return notFound("request");
  }
});
