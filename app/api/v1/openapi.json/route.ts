import { route } from "@/lib/http/route";
import { openApiDocument } from "@/lib/protocol/openapi";
import { serverOperations } from "@/lib/protocol/operations/server";

let document: string | undefined;

export const GET = route(serverOperations.openApi, async () => {
  document ??= JSON.stringify(openApiDocument());
  return new Response(document, { headers: { "content-type": "application/json" } });
});
