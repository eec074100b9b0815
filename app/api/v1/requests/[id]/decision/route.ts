import { notFound, problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { requestOperations } from "@/lib/protocol/operations/requests";
import { alreadyClosed } from "@/lib/requests/already-closed";
import { decideRequest } from "@/lib/requests/decide";

export const POST = route(requestOperations.decideRequest, async ({ caller, params, body }) => {
  const result = await decideRequest(caller, params.id, body);
  switch (result.kind) {
    case "recorded":
      return Response.json(result.request);
    case "already_closed":
      return alreadyClosed(result.request);
    case "does_not_fit":
      return problem(422, result.kind, result.why);
    case "not_found":
      return notFound("request");
  }
});
