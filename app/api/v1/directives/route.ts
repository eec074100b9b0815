import { waitForDirectives } from "@/lib/directives/wait";
import { route } from "@/lib/http/route";
import { directiveOperations } from "@/lib/protocol/operations/directives";

export const GET = route(directiveOperations.listDirectives, async ({ caller, query, request }) =>
  Response.json({ items: await waitForDirectives(caller, query.run, query.wait, request.signal), next: null }),
);
