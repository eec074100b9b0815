import { SENT_AT_HEADER } from "../protocol/sender-clock";
import { senderTime } from "./clock";
import type { Connection } from "./config";
import { LoopwatchError, messageOf } from "./errors";
import type { Incoming, Outgoing } from "./exchange";
import { overPlainSocket } from "./plain-socket";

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
  /** For a process that makes one call and ends. The call must be safe to repeat, and have a `signal` that ends it. */
  plainSocket?: boolean;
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
  const gzip = call.body && call.body.length >= GZIP_FROM_CHARS && (await import("node:zlib")).gzipSync(call.body);
  const longBytes = gzip ? gzip.length : Number(call.file?.headers["content-length"] ?? 0);
  const outgoing: Outgoing = {
    url: connection.url + call.path,
    method: call.method,
    headers: {
      authorization: `Bearer ${connection.token}`,
      "content-type": "application/json",
      [SENT_AT_HEADER]: String(senderTime()),
      ...(gzip && { "content-encoding": "gzip" }),
      ...call.file?.headers,
    },
    body: gzip || call.body,
    pieces: call.file?.pieces,
    timeout: call.timeoutMs ?? TIMEOUT_MS + Math.round(longBytes / SLOWEST_BYTES_PER_MS),
    unref: call.unref,
    signal: call.signal,
  };
  try {
    const quick = call.plainSocket ? await overPlainSocket(outgoing) : null;
    return interpret(quick ?? (await (await import("./http-client")).overHttpClient(outgoing)), call.expect);
  } catch (error) {
    if (call.signal?.aborted) return { kind: "unreachable", reason: "no reply in time", slow: true };
    return { kind: "unreachable", reason: messageOf(error) };
  }
}

function interpret<T>({ status, body, location, retryAfter }: Incoming, expected: string | undefined): Reply<T> {
  if (status >= 200 && status < 300) {
    if (!expected || (body && expected in body)) return { kind: "ok", body: body as T };
    return { kind: "unreachable", reason: "something other than Loopwatch answered" };
  }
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

export function refusalError(connection: Connection, { status, code, detail }: Refused): LoopwatchError {
  return new LoopwatchError(code, `${connection.url} refused (HTTP ${status}): ${detail}`, { status });
}
