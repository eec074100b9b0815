import { mcpOperations } from "@/lib/protocol/operations/mcp";
import { anonymousContext } from "@/lib/server/http/anonymous-context";
import { route } from "@/lib/server/http/route";
import { refuseForeignOrigin } from "@/lib/server/mcp/origin";

const callMcp = route<typeof mcpOperations.callMcp, Request>(mcpOperations.callMcp, async ({ ctx, request, body }) => {
  // Loaded on demand, since most servers never get an MCP call.
  const { serveMcp } = await import("@/lib/server/mcp/serve");
  return serveMcp(ctx, request, body);
});

export const POST = async (...[request, segment]: Parameters<typeof callMcp>) =>
  refuseForeignOrigin(anonymousContext(request.headers).config, request.headers) ?? callMcp(request, segment);
