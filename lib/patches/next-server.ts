import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, Server, ServerResponse } from "node:http";

/**
 * Offers each request to `take` first. Next sees only those for which it gives false. Next's own way to do this, a custom
 * server, does not work with `output: "standalone"`, and would need a second bundle of the server's code.
 * tests/built/routes.test.ts fails if this stops working.
 */
export function interceptRequests(take: (request: IncomingMessage, response: ServerResponse) => boolean): void {
  const patched = new WeakSet<Server>();
  // Next does not hand out its HTTP server. Node publishes this just before it calls the server's listeners.
  subscribe("http.server.request.start", (message) => {
    const { server } = message as { server: Server };
    if (patched.has(server)) return;
    patched.add(server);
    const listeners = server.listeners("request");
    server.removeAllListeners("request").on("request", (request, response) => {
      if (!take(request, response)) for (const listener of listeners) listener.call(server, request, response);
    });
  });
}
