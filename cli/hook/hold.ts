import { randomUUID } from "node:crypto";
import type { Prompt } from "@/lib/harnesses/hooks/adapter";
import type { AgentRequest, RequestInput } from "@/lib/protocol/requests";
import { messageOf } from "@/lib/sdk/errors";
import { createRequest, POLL, waitForRequest } from "@/lib/sdk/requests";
import { persist, sleep, within } from "@/lib/sdk/retry";
import { QUICK_MS } from "./deadlines";
import type { Session } from "./session";
import { firstOf, type GaveUp, gaveUp, type Waiter } from "./waiting";

/** With no prompt to fall back to, giving up means denying, so a restart of the server is waited out. */
const FILING_MS = { headless: 10_000, terminal: 3000 };

export const BACK_AT_DESK = gaveUp("Away was turned off, so it is at the terminal again.");

export type Closed = { kind: "closed"; request: AgentRequest };

/** Null if the server could not be reached. */
export function file(session: Session, prompt: Prompt, more: Partial<RequestInput> = {}): Promise<AgentRequest | null> {
  const { link, harness } = session;
  const input = { ...prompt, ...more, run: link.run, key: randomUUID() };
  const patience = Math.max(harness.headless ? FILING_MS.headless : FILING_MS.terminal, QUICK_MS);
  // At a terminal, the first sign that the server is away hands over to the harness's own prompt.
  const down = new AbortController();
  const onAway = harness.headless ? undefined : () => down.abort();
  return within(patience, down.signal, (signal) => createRequest(link.connection, input, { signal, onAway }));
}

export const backAtDesk =
  ({ link }: Session): Waiter<GaveUp> =>
  async (signal) => {
    for (; !signal.aborted; await sleep(500, signal)) {
      const reply = await persist(() => link.standing(signal, POLL.seconds), { signal });
      if (reply.kind === "refused" || (reply.kind === "ok" && !reply.body.away)) return BACK_AT_DESK;
    }
    return null;
  };

/** Waits until the request closes or one of `others` ends the wait, in which case the caller withdraws it. */
export async function hold<T>(
  session: Session,
  request: AgentRequest,
  others: Waiter<T>[],
): Promise<Closed | GaveUp | T> {
  if (request.status !== "pending") return { kind: "closed", request };
  const closed: Waiter<Closed> = async (signal) => {
    const found = await waitForRequest(session.link.connection, request.id, { signal });
    return found && { kind: "closed", request: found };
  };
  return firstOf<Closed | T>(session, [closed, ...others]).catch((error: unknown) =>
    gaveUp("The hook failed while it waited.", `Loopwatch failed: ${messageOf(error)}`),
  );
}

export function withdrawLater({ memory }: Session, { id }: AgentRequest, reason: string): void {
  memory.set("stale", { request: id, reason }, id);
}
