import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { requestOperations } from "@/lib/protocol/operations/requests";
import { alreadyClosed } from "@/lib/requests/already-closed";
import { waitForRequest } from "@/lib/requests/wait";
import { withdrawRequest } from "@/lib/requests/withdraw";

export const GET = route(requestOperations.getRequest, async ({ caller, params, query, request }) => {
  const found = await waitForRequest(caller, params.id, query.wait, request.signal);
  return found ? Response.json(found) : notFound("request");
});

export const DELETE = route(requestOperations.withdrawRequest, async ({ caller, params, query }) => {
  const result = await withdrawRequest(caller, params.id, query.reason);
  switch (result.kind) {
    case "withdrawn":
      return Response.json(result.request);
    case "already_closed":
      return alreadyClosed(result.request);
    case "not_found":
      return notFound("request");
  }
});
