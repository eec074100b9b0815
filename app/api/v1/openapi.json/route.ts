import { serverOperations } from "@/lib/protocol/operations/server";
import { route } from "@/lib/server/http/route";
import { openApiDocument } from "@/lib/server/openapi/document";

let document: string | undefined;

export const GET = route(serverOperations.openApi, async () => {
  document ??= JSON.stringify(openApiDocument());
  return new Response(document, { headers: { "content-type": "application/json" } });
});
