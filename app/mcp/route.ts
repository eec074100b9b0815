import { route } from "@/lib/http/route";
import { mcpOperations } from "@/lib/protocol/operations/mcp";

export const POST = route(mcpOperations.callMcp, async ({ caller, request, body }) => {
  // Next loads every route at start, and most servers never get an MCP call.
  const { serveMcp } = await import("@/lib/mcp/serve");
  return serveMcp(caller, request, body);
});
