import { directiveOperations } from "@/lib/protocol/operations/directives";
import { waitForDirectives } from "@/lib/server/directives/wait";
import { route } from "@/lib/server/http/route";

export const GET = route(directiveOperations.listDirectives, async ({ ctx, query, request }) =>
  Response.json({ items: await waitForDirectives(ctx, query.run, query.wait, request.signal), next: null }),
);
