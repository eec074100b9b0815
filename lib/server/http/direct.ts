// Answers a few routes straight from Node's HTTP server. Next's routing would cost more than storing an event does.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { ServerContext } from "@/lib/server/context/context";
import type { Incoming } from "@/lib/server/platform/incoming";
import { isResponse, type Reply } from "./reply";
import { type Answer, problemFor } from "./route";
import { EVERYWHERE, NOT_CACHED, ON_THE_API } from "./security-headers";

/** Loads a route's handler, by its method and path. The path has no parameter, and the reply is not streamed. */
export type DirectRoutes = Record<string, () => Promise<{ answer: Answer }>>;

const HEADERS = { ...EVERYWHERE, ...ON_THE_API, ...NOT_CACHED };

function abortedOnClose(outgoing: ServerResponse): AbortSignal {
  if (outgoing.destroyed) return AbortSignal.abort();
  const gone = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || gone.abort());
  return gone.signal;
}

async function send(reply: Reply, outgoing: ServerResponse): Promise<void> {
  const [own, body] = isResponse(reply)
    ? [Object.fromEntries(reply.headers), Buffer.from(await reply.arrayBuffer())]
    : [{ "content-type": "application/json" }, JSON.stringify(reply.json)];
  // A server that is stopping may have answered already.
  if (outgoing.headersSent) return;
  outgoing.writeHead(reply.status, { ...HEADERS, ...own, "content-length": Buffer.byteLength(body) }).end(body);
}

async function exchange(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  answer: (request: Incoming) => Promise<Reply>,
): Promise<void> {
  const { method = "", url, headers } = incoming;
  const body = incoming.iterator({ destroyOnReturn: false });
  let signal: AbortSignal | undefined;
  const reply = await answer({
    method,
    url: `http://localhost${url}`,
    headers: {
      get: (name) => headers[name.toLowerCase()]?.toString() ?? null,
      has: (name) => name.toLowerCase() in headers,
    },
    body,
    get signal() {
      signal ??= abortedOnClose(outgoing);
      return signal;
    },
  });
  await send(reply, outgoing);
  // The rest of a refused body is dropped, so that its sender gets to read why, and can use the connection again.
  await body.return?.();
  incoming.resume();
}

/** Gives a function that answers a request if it is for one of `routes`, and says whether it is. */
export function directRoutes(ctx: ServerContext, routes: DirectRoutes) {
  const loaded = new Map<string, { answer: Answer }>();
  return (incoming: IncomingMessage, outgoing: ServerResponse): boolean => {
    const name = `${incoming.method} ${incoming.url?.split("?", 1)[0]}`;
    const load = routes[name];
    if (!load) return false;
    exchange(incoming, outgoing, async (request) => {
      const route = loaded.get(name) ?? (await load());
      loaded.set(name, route);
      return route.answer(ctx, request);
    }).catch((error: unknown) => send(problemFor(ctx, error, name), outgoing));
    return true;
  };
}
