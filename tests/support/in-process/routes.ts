import { AsyncLocalStorage } from "node:async_hooks";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { NextRequest } from "next/server";
import type { ServerContext } from "@/lib/server/context/context";
import { setServerContext } from "@/lib/server/context/current";

type Handler = (request: NextRequest, context: { params: Promise<object> }) => Response | Promise<Response>;

// next-auth reads the request from `next/headers`, which only Next's own server fills.
const currentRequest = new AsyncLocalStorage<NextRequest>();
Object.assign(createRequire(import.meta.url)("next/headers"), {
  headers: async () => currentRequest.getStore()?.headers,
  cookies: async () => currentRequest.getStore()?.cookies,
});
// As `loopwatch serve` sets it.
process.env.AUTH_TRUST_HOST = "1";

function patternOf(folder: string): string {
  const [, dots, name] = /^\[(\.\.\.)?(\w+)\]$/.exec(folder) ?? [];
  return name ? `(?<${name}>${dots ? ".+" : "[^/]+"})` : folder.replaceAll(".", "\\.");
}

/** In Next's order: a fixed name before `[name]`, and that before `[...name]`. */
const routes = Object.entries(import.meta.glob<Record<string, Handler>>("/app/**/route.ts"))
  .map(([file, load]) => {
    const folders = file.split("/").slice(2, -1);
    const rank = folders.map((folder) => (folder.startsWith("[...") ? 2 : folder.startsWith("[") ? 1 : 0)).join("");
    return { file, load, rank, pattern: new RegExp(`^/${folders.map(patternOf).join("/")}$`) };
  })
  .sort((a, b) => a.rank.localeCompare(b.rank));

/** Hands a request to its `app/…/route.ts`, as Next would. Pages, `proxy.ts` and Next's own headers are not served. */
export async function callRoute(ctx: ServerContext, request: NextRequest): Promise<Response> {
  const { pathname } = request.nextUrl;
  const route = routes.find(({ pattern }) => pattern.test(pathname));
  if (!route) throw new Error(`${pathname} is no route. Pages are tested on the built server, in tests/built.`);
  const handler = (await route.load())[request.method];
  if (!handler) return new Response(null, { status: 405 });
  const params = Object.entries(route.pattern.exec(pathname)?.groups ?? {}).map(([name, value]) => [
    name,
    route.file.includes(`[...${name}]`) ? value.split("/").map(decodeURIComponent) : decodeURIComponent(value),
  ]);
  // With no `await` between this and the call, so that several servers can share the process.
  setServerContext(ctx);
  return currentRequest.run(request, () => handler(request, { params: Promise.resolve(Object.fromEntries(params)) }));
}

export function toRequest(incoming: IncomingMessage, outgoing: ServerResponse): NextRequest {
  const gone = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || gone.abort());
  const { method = "GET", url, socket } = incoming;
  const headers = { "x-forwarded-for": socket.remoteAddress, "x-forwarded-proto": "http", ...incoming.headers };
  const body = ["GET", "HEAD"].includes(method) ? null : ReadableStream.from(incoming);
  return new NextRequest(`http://${headers.host}${url}`, { method, headers, body, signal: gone.signal });
}

export async function sendResponse(response: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.writeHead(response.status, [...response.headers].flat());
  if (!response.body) return void outgoing.end();
  await pipeline(Readable.fromWeb(response.body), outgoing).catch((error) => {
    // A client may hang up at any time.
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
}
