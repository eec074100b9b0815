import { z } from "zod";
import { operations } from "./operation";

export const mcpOperations = operations({
  callMcp: {
    method: "POST",
    path: "/mcp",
    summary: "Ask, wait and report over the Model Context Protocol (streamable HTTP, without sessions)",
    access: ["agent"],
    body: z.unknown().describe("A JSON-RPC message"),
    replies: { 200: "text/event-stream", 202: null },
  },
});
