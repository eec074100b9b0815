import type { AgentRequest, RequestInput } from "../protocol/requests";
import type { Connection } from "./config";
import { type RetryOptions, retry, sleep } from "./retry";
import { type Reply, refusalError, type ServerUnreachable, send } from "./transport";

/** Below the 30 s after which many proxies cut a quiet connection. */
export const POLL = { seconds: 25, timeoutMs: 40_000 } as const;
const WITHDRAW_MS = 3000;

const pathOf = (id: string) => `/api/v1/requests/${encodeURIComponent(id)}`;

/** Files a request. Its `key` makes every retry the same request. Null if the signal aborted first. */
export async function createRequest(
  connection: Connection,
  input: RequestInput & { key: string },
  options: RetryOptions = {},
): Promise<AgentRequest | null> {
  const call = { method: "POST", path: "/api/v1/requests", body: JSON.stringify(input), expect: "status" } as const;
  const attempt = () => send<AgentRequest>(connection, { ...call, signal: options.signal });
  return requestIn(connection, await retry(attempt, options));
}

/** Waits until the request is no longer pending, through restarts of the server. Null if the signal aborted first. */
export async function waitForRequest(
  connection: Connection,
  id: string,
  options: RetryOptions & { onStillPending?: (request: AgentRequest) => void } = {},
): Promise<AgentRequest | null> {
  const { signal } = options;
  const path = `${pathOf(id)}?wait=${POLL.seconds}`;
  const attempt = () =>
    send<AgentRequest>(connection, { method: "GET", path, expect: "status", timeoutMs: POLL.timeoutMs, signal });
  for (;;) {
    const began = Date.now();
    const request = requestIn(connection, await retry(attempt, options));
    if (request?.status !== "pending") return request;
    options.onStillPending?.(request);
    // A server that is shutting down answers at once.
    await sleep(Math.min(500, began + 500 - Date.now()), signal);
  }
}

/** The request as it ended: a decision or its expiry may have come first. Null if the server could not be told. */
export async function withdrawRequest(
  connection: Connection,
  id: string,
  { signal = AbortSignal.timeout(WITHDRAW_MS) }: Pick<RetryOptions, "signal"> = {},
): Promise<AgentRequest | null> {
  const attempt = () =>
    send<AgentRequest>(connection, { method: "DELETE", path: pathOf(id), expect: "status", signal });
  const reply = await retry(attempt, { signal });
  if (reply.kind === "refused" && reply.code === "already_closed") return reply.body.request as AgentRequest;
  return requestIn(connection, reply);
}

function requestIn(connection: Connection, reply: Reply<AgentRequest> | ServerUnreachable): AgentRequest | null {
  if (reply.kind === "refused") throw refusalError(connection, reply);
  return reply.kind === "ok" ? reply.body : null;
}
