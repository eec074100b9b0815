import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { Agent } from "@/lib/access/caller";
import { log } from "@/lib/server/log";
import { version } from "../../package.json";
import { registerAsking } from "./ask";
import { registerReporting } from "./report";

const INSTRUCTIONS = `Loopwatch shows your work to a person who may be away, and lets you ask them.
Choose one \`run\` key for your task, or use LOOPWATCH_RUN if it is set, and pass it to every call.
Only the outcome "approved" allows an action. While a request is "pending", call wait_for_decision again: it may take hours.
A reply may carry \`directives\` from the person. Follow them. Call finish_run when you are done.`;

function serverFor(agent: Agent): McpServer {
  const server = new McpServer(
    { name: "loopwatch", version },
    // The tools never change, so no client need hold a stream open to hear of it.
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  registerAsking(server, agent);
  registerReporting(server, agent);
  return server;
}

/** Answers one message. Nothing is kept between two, so any server process can take the next. */
export function serveMcp(agent: Agent, request: Request, parsedBody: unknown): Promise<Response> {
  const onerror = (err: Error) => log.debug({ err }, "An MCP message was refused");
  return createMcpHandler(() => serverFor(agent), { onerror }).fetch(request, { parsedBody });
}
