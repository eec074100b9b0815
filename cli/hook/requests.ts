import { randomUUID } from "node:crypto";
import type { Prompt } from "@/lib/harnesses/shared/hooks/adapter";
import type { AgentRequest, RequestInput } from "@/lib/protocol/requests";
import { messageOf } from "@/lib/sdk/errors";
import { createRequest, POLL, waitForRequest } from "@/lib/sdk/requests";
import { retry, sleep, withTimeout } from "@/lib/sdk/retry";
import { QUICK_MS } from "./deadlines";
import type { Hook } from "./hook";
import * as on from "./state/machine";
import { firstOf, type GaveUp, gaveUp, type Waiter } from "./waiting";

/** A headless run has no prompt to fall back to, and giving up denies the call, so it waits out a server's restart. */
const FILING_MS = { headless: 10_000, terminal: 3000 };

export const AWAY_TURNED_OFF = gaveUp("Away was turned off, so it is at the terminal again.");

type Closed = { kind: "closed"; request: AgentRequest };

/** Null if the server could not be reached. */
export function fileRequest(
  hook: Hook,
  prompt: Prompt,
  more: Partial<RequestInput> = {},
): Promise<AgentRequest | null> {
  const { client, harness } = hook;
  const input = {
    ...prompt,
    ...more,
    run: client.run,
    key: randomUUID(),
    ...(client.hasBacklog && { aheadOfBacklog: true }),
  };
  const timeoutMs = Math.max(harness.headless ? FILING_MS.headless : FILING_MS.terminal, QUICK_MS);
  // At a terminal, the first failed attempt hands over to the harness's own prompt.
  const unreachable = new AbortController();
  const onUnreachable = harness.headless ? undefined : () => unreachable.abort();
  return withTimeout(timeoutMs, unreachable.signal, (signal) =>
    createRequest(client.connection, input, { signal, onUnreachable }),
  );
}

export const awayTurnedOff =
  ({ client }: Hook): Waiter<GaveUp> =>
  async (signal) => {
    for (; !signal.aborted; await sleep(500, signal)) {
      const reply = await retry(() => client.hostStatus(signal, POLL.seconds), { signal });
      if (reply.kind === "refused" || (reply.kind === "ok" && !reply.body.away)) return AWAY_TURNED_OFF;
    }
    return null;
  };

/** Waits until the request closes or one of `others` ends the wait, in which case the caller withdraws it. */
export async function waitUntilClosed<T>(
  hook: Hook,
  request: AgentRequest,
  others: Waiter<T>[],
): Promise<Closed | GaveUp | T> {
  if (request.status !== "pending") return { kind: "closed", request };
  const closed: Waiter<Closed> = async (signal) => {
    const found = await waitForRequest(hook.client.connection, request.id, { signal });
    return found && { kind: "closed", request: found };
  };
  return firstOf<Closed | T>(hook, [closed, ...others]).catch((error: unknown) =>
    gaveUp("The hook failed while it waited.", `Loopwatch failed: ${messageOf(error)}`),
  );
}

/** Withdraws the requests that are no longer needed. If the server is unreachable, a later hook does. */
export async function sendWithdrawals({ client, state }: Hook): Promise<void> {
  for (const { request, reason } of state.files.all("stale")) {
    const path = `/api/v1/requests/${encodeURIComponent(request)}?${new URLSearchParams({ reason })}`;
    const reply = await client.call<AgentRequest>({ method: "DELETE", path, expect: "status" });
    if (reply.kind === "unreachable") return;
    const decided = reply.kind === "refused" && (reply.body.request as AgentRequest | undefined)?.status === "decided";
    state.apply(on.requestWithdrawn, { request, reason, decided });
  }
}
