import { subscribe } from "node:diagnostics_channel";
import type { Server, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, CLOSING } from "@/lib/server/platform/bus";
import { problem } from "@/lib/server/platform/problem";

const LOOK_EVERY_MS = 20;

async function turnAway(response: ServerResponse): Promise<void> {
  const reply = problem(503, "shutting_down", "The server is stopping. Send the same request again shortly.");
  const body = await reply.text();
  if (!response.headersSent) response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(body);
}

/** Gives a function that takes no more connections, and waits up to `ms` for the replies that are owed. */
export function trackRequests(): (bus: Bus, ms: number) => Promise<void> {
  const servers = new Set<Server>();
  const owed = new Set<ServerResponse>();
  let draining = false;
  // Next makes the HTTP server and does not hand it out.
  subscribe("http.server.request.start", (message) => {
    const { server, response } = message as { server: Server; response: ServerResponse };
    servers.add(server);
    owed.add(response);
    response.once("close", () => owed.delete(response));
    if (draining) response.shouldKeepAlive = false;
  });

  return async (bus, ms) => {
    const deadline = performance.now() + ms;
    draining = true;
    for (const response of owed) response.shouldKeepAlive = false;
    do {
      for (const server of servers) if (server.listening) server.close();
      // Again each time, since a request that is under way may only now begin its wait.
      bus.emitHere(CLOSING);
      await sleep(LOOK_EVERY_MS);
    } while (owed.size > 0 && performance.now() < deadline);
    await Promise.all([...owed].map(turnAway));
  };
}
