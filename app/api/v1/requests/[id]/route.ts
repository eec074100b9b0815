import { requestOperations } from "@/lib/protocol/operations/requests";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { alreadyClosed } from "@/lib/server/requests/already-closed";
import { waitForRequest } from "@/lib/server/requests/wait";
import { withdrawRequest } from "@/lib/server/requests/withdraw";

export const GET = route(requestOperations.getRequest, async ({ ctx, params, query, request }) => {
  const found = await waitForRequest(ctx, params.id, query.wait, request.signal);
  return found ? Response.json(found) : notFound("request");
});

export const DELETE = route(requestOperations.withdrawRequest, async ({ ctx, params, query }) => {
  const result = await withdrawRequest(ctx, params.id, query.reason);
  switch (result.kind) {
    case "withdrawn":
      return Response.json(result.request);
    case "already_closed":
      return alreadyClosed(result.request);
    case "not_found":
      return notFound("request");
  }
});
