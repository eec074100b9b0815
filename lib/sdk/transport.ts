import { type ClientRequest, request as httpRequest, type IncomingMessage } from "node:http";
import { SENT_AT_HEADER } from "../protocol/sender-clock";
import { isObject } from "../values/json";
import { senderTime } from "./clock";
import type { Connection } from "./config";
import { LoopwatchError, messageOf } from "./errors";
import type { ProxiedRequest, ProxyRoute } from "./proxy";

/** The server could not answer. The same call may work later, and may already have taken effect. */
export type ServerUnreachable = {
  kind: "unreachable";
  reason: string;
  retryAfterMs?: number;
  /** The caller's time ran out, so the link may only be slow. */
  slow?: boolean;
};
/** The server said no. The same call will be refused again. */
export type Refused = { kind: "refused"; status: number; code: string; detail: string; body: Body };
export type Reply<T> = { kind: "ok"; body: T } | ServerUnreachable | Refused;
type Body = Record<string, unknown>;

export interface Call {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** JSON text. */
  body?: string;
  /** In place of `body`. */
  file?: { headers: Record<string, string>; pieces: AsyncIterable<Buffer> };
  /** A field that the real reply has, to tell it from whatever else may answer at that address. */
  expect?: string;
  /** How long the connection may be silent. */
  timeoutMs?: number;
  /** Lets the process exit in the middle of the call. */
  unref?: boolean;
  signal?: AbortSignal;
}

const TIMEOUT_MS = 30_000;
/** The network's buffers take a body at once, and the connection is silent while they empty. This is 32 kbit/s. */
const SLOWEST_BYTES_PER_MS = 4;
/** A shorter body is not worth loading zlib for. */
const GZIP_FROM_CHARS = 8000;
const MAX_RETRY_AFTER_MS = 300_000;

/** One HTTP exchange. It never throws, and follows no redirect, so the token goes nowhere else. */
export async function send<T>(connection: Connection, call: Call): Promise<Reply<T>> {
  // fetch() would add about 200 ms to a hook's start, and node:https loads TLS.
  const request = connection.url.startsWith("https:") ? (await import("node:https")).request : httpRequest;
  const gzip = call.body && call.body.length >= GZIP_FROM_CHARS && (await import("node:zlib")).gzipSync(call.body);
  const longBytes = gzip ? gzip.length : Number(call.file?.headers["content-length"] ?? 0);
  const options = {
    method: call.method,
    headers: {
      authorization: `Bearer ${connection.token}`,
      "content-type": "application/json",
      [SENT_AT_HEADER]: String(senderTime()),
      ...(gzip && { "content-encoding": "gzip" }),
      ...call.file?.headers,
    },
    timeout: call.timeoutMs ?? TIMEOUT_MS + Math.round(longBytes / SLOWEST_BYTES_PER_MS),
  };
  const url = connection.url + call.path;
  const exchange = (route: ProxyRoute | null) =>
    new Promise<Reply<T>>((resolve, reject) => {
      const outgoing = request(url, { ...options, ...route?.options }, (response) => {
        const chunks: Buffer[] = [];
        response.on("data", (chunk: Buffer) => chunks.push(chunk));
        response.on("error", reject);
        response.on("end", () => {
          const body = parseObject(Buffer.concat(chunks).toString("utf8"));
          const refusal = !body?.code && route?.refusalFor(response.statusCode ?? 0);
          if (refusal) return reject(refusal);
          resolve(interpret(response, body, call.expect));
        });
      });
      outgoing.on("timeout", () => outgoing.destroy(new Error("no reply in time")));
      outgoing.on("error", reject);
      if (call.signal) destroyOnAbort(outgoing, call.signal);
      if (call.unref) outgoing.on("socket", (socket) => socket.unref());
      if (call.file) writePieces(outgoing, call.file.pieces).catch(reject);
      else outgoing.end(gzip || call.body);
    });
  return findRoute(url, { ...options, signal: call.signal, unref: call.unref })
    .then(exchange)
    .catch((error: unknown) => ({
      kind: "unreachable",
      reason: call.signal?.aborted ? "no reply in time" : messageOf(error),
      ...(call.signal?.aborted && { slow: true }),
    }));
}

async function findRoute(url: string, request: ProxiedRequest): Promise<ProxyRoute | null> {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  if (!(https_proxy || HTTPS_PROXY || http_proxy || HTTP_PROXY)) return null;
  const { proxyFor, throughProxy } = await import("./proxy");
  const proxy = proxyFor(new URL(url));
  return proxy && throughProxy(proxy, new URL(url), request);
}

/** As the `signal` option does, whose watch for the end of a stream costs a hook a millisecond to set up. */
function destroyOnAbort(outgoing: ClientRequest, signal: AbortSignal): void {
  const destroy = () => void outgoing.destroy(new Error("no reply in time"));
  if (signal.aborted) destroy();
  signal.addEventListener("abort", destroy);
  outgoing.on("close", () => signal.removeEventListener("abort", destroy));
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

function interpret<T>(response: IncomingMessage, body: Body | null, expected: string | undefined): Reply<T> {
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) {
    if (!expected || (body && expected in body)) return { kind: "ok", body: body as T };
    return { kind: "unreachable", reason: "something other than Loopwatch answered" };
  }
  const { location, "retry-after": retryAfter } = response.headers;
  const code = typeof body?.code === "string" ? body.code : undefined;
  const given = typeof body?.detail === "string" ? body.detail : undefined;
  // Some proxies answer 404 while the server behind them restarts.
  if (status >= 500 || status === 408 || status === 429 || (status === 404 && !code)) {
    return { kind: "unreachable", reason: given ?? `HTTP ${status}`, retryAfterMs: readRetryAfter(retryAfter) };
  }
  const detail = location ? `It redirects to ${location}. Set the final address as its URL.` : given;
  return { kind: "refused", status, code: code ?? "refused", detail: detail ?? "It gave no reason.", body: body ?? {} };
}

function readRetryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : undefined;
}

export function parseObject(text: string): Body | null {
  try {
    const value = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

export function refusalError(connection: Connection, { status, code, detail }: Refused): LoopwatchError {
  return new LoopwatchError(code, `${connection.url} refused (HTTP ${status}): ${detail}`, { status });
}
