import { request as httpRequest } from "node:http";
import type { Connection } from "./config";
import { LoopwatchError, messageOf } from "./errors";

/** The server could not answer. The same call may work later, and may already have taken effect. */
export type Away = { kind: "away"; reason: string; retryAfterMs?: number };
/** The server said no. The same call will be refused again. */
export type Refused = { kind: "refused"; status: number; code: string; detail: string; body: Body };
export type Reply<T> = { kind: "ok"; body: T } | Away | Refused;
type Body = Record<string, unknown>;

export interface Call {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** JSON text. */
  body?: string;
  /** A field that the real reply has, to tell it from whatever else may answer at that address. */
  expect?: string;
  /** How long the connection may be silent. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

const TIMEOUT_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 300_000;

/** One HTTP exchange. It never throws, and follows no redirect, so the token goes nowhere else. */
export async function send<T>(connection: Connection, call: Call): Promise<Reply<T>> {
  // fetch() would add about 200 ms to a hook's start, and node:https loads TLS.
  const request = connection.url.startsWith("https:") ? (await import("node:https")).request : httpRequest;
  const options = {
    method: call.method,
    headers: { authorization: `Bearer ${connection.token}`, "content-type": "application/json" },
    timeout: call.timeoutMs ?? TIMEOUT_MS,
    signal: call.signal,
  };
  return new Promise<Reply<T>>((resolve, reject) => {
    const outgoing = request(connection.url + call.path, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("error", reject);
      response.on("end", () => {
        const { location, "retry-after": retryAfter } = response.headers;
        const body = parseObject(Buffer.concat(chunks).toString("utf8"));
        resolve(interpret(response.statusCode ?? 0, body, { location, retryAfter, expect: call.expect }));
      });
    });
    outgoing.on("timeout", () => outgoing.destroy(new Error("no reply in time")));
    outgoing.on("error", reject);
    outgoing.end(call.body);
  }).catch((error: unknown) => ({
    kind: "away",
    reason: call.signal?.aborted ? "no reply in time" : messageOf(error),
  }));
}

function interpret<T>(status: number, body: Body | null, hints: Record<string, string | undefined>): Reply<T> {
  if (status >= 200 && status < 300) {
    if (!hints.expect || (body && hints.expect in body)) return { kind: "ok", body: body as T };
    return { kind: "away", reason: "something other than Loopwatch answered" };
  }
  const code = typeof body?.code === "string" ? body.code : undefined;
  const said = typeof body?.detail === "string" ? body.detail : undefined;
  // Some proxies answer 404 while the server behind them restarts.
  if (status >= 500 || status === 408 || status === 429 || (status === 404 && !code)) {
    return { kind: "away", reason: said ?? `HTTP ${status}`, retryAfterMs: readRetryAfter(hints.retryAfter) };
  }
  const detail = hints.location ? `It redirects to ${hints.location}. Set the final address as its URL.` : said;
  return { kind: "refused", status, code: code ?? "refused", detail: detail ?? "It gave no reason.", body: body ?? {} };
}

function readRetryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : undefined;
}

export function parseObject(text: string): Body | null {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

export function refusalError(connection: Connection, { status, code, detail }: Refused): LoopwatchError {
  return new LoopwatchError(code, `${connection.url} refused (HTTP ${status}): ${detail}`, { status });
}
