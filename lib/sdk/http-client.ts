// fetch() would add about 200 ms to a hook's start.
import { type ClientRequest, request as httpRequest } from "node:http";
import { parseObject } from "../values/json";
import { destroyOnAbort, type Incoming, type Outgoing } from "./exchange";
import type { ProxiedRequest, ProxyRoute } from "./proxy";

/** Sends a request with Node's HTTP client, through the proxy that the environment names. */
export async function overHttpClient({ url, body, pieces, signal, unref, ...options }: Outgoing): Promise<Incoming> {
  // node:https loads TLS.
  const request = url.startsWith("https:") ? (await import("node:https")).request : httpRequest;
  const route = await findRoute(url, { ...options, signal, unref });
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { ...options, ...route?.options }, (response) => {
      const { statusCode: status = 0, headers } = response;
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("error", reject);
      response.on("end", () => {
        const parsed = parseObject(Buffer.concat(chunks).toString("utf8"));
        const refusal = !parsed?.code && route?.refusalFor(status);
        if (refusal) return reject(refusal);
        resolve({ status, body: parsed, location: headers.location, retryAfter: headers["retry-after"] });
      });
    });
    outgoing.on("timeout", () => outgoing.destroy(new Error("no reply in time")));
    outgoing.on("error", reject);
    if (signal) destroyOnAbort(outgoing, signal);
    if (unref) outgoing.on("socket", (socket) => socket.unref());
    if (pieces) writePieces(outgoing, pieces).catch(reject);
    else outgoing.end(body);
  });
}

async function findRoute(url: string, request: ProxiedRequest): Promise<ProxyRoute | null> {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  if (!(https_proxy || HTTPS_PROXY || http_proxy || HTTP_PROXY)) return null;
  const { proxyFor, throughProxy } = await import("./proxy");
  const proxy = proxyFor(new URL(url));
  return proxy && throughProxy(proxy, new URL(url), request);
}

async function writePieces(outgoing: ClientRequest, pieces: AsyncIterable<Buffer>): Promise<void> {
  // A server that refuses early has no use for the rest.
  outgoing.on("response", (response) => response.on("end", () => outgoing.writableEnded || outgoing.destroy()));
  for await (const piece of pieces) {
    if (outgoing.destroyed) return;
    // Waited for, so that what the source sends next on another connection is behind this piece.
    await new Promise((written) => outgoing.write(piece, written));
  }
  outgoing.end();
}
