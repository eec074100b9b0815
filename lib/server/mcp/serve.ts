import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { version } from "@/package.json";
import { registerAsking } from "./ask";
import { registerAttaching } from "./attach";
import { registerReporting } from "./report";

const INSTRUCTIONS = `Loopwatch shows your work to a person who may be away, and lets you ask them.
Choose one \`run\` key for your task, or use LOOPWATCH_RUN if it is set, and pass it to every call.
Only the outcome "approved" allows an action. While a request is "pending", call wait_for_decision again: it may take hours.
A reply may carry \`directives\` from the person. Follow them. Call finish_run when you are done.`;

function serverFor(ctx: Context<Agent>): McpServer {
  const server = new McpServer(
    { name: "loopwatch", version },
    // The tools never change, so no client need hold a stream open to hear of it.
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  registerAsking(ctx, server);
  registerReporting(ctx, server);
  registerAttaching(ctx, server);
  return server;
}

/** Answers one message. Nothing is kept between two, so any server process can take the next. */
export function serveMcp(ctx: Context<Agent>, request: Request, parsedBody: unknown): Promise<Response> {
  const onerror = (err: Error) => ctx.log.debug({ err }, "An MCP message was refused");
  return createMcpHandler(() => serverFor(ctx), { onerror }).fetch(request, { parsedBody });
}
