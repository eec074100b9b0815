import { randomUUID } from "node:crypto";
import type { AgentRequest, RequestInput } from "../protocol/requests";
import { type Answer, answerOf } from "./answer";
import type { Connection } from "./config";
import type { Notify } from "./notice";
import type { Reporter } from "./reporter";
import { createRequest, waitForRequest, withdrawRequest } from "./requests";
import { type Patience, persist, within } from "./retry";
import { type Away, refusalError } from "./transport";

/** What asking needs from a client. */
export type Link = { connection: Connection; reporter: Reporter; notify: Notify };

export interface AskOptions {
  /** Aborting it withdraws the request. */
  signal?: AbortSignal;
  /** Called once the server has the request, for instance to show its `url`. */
  onPending?: (request: AgentRequest) => void;
  /** False leaves the receipt to the caller, who learns only later whether the decision could be applied. */
  receipt?: boolean;
}

/** The server's own expiry should come first, so that its record says "expired". */
const EXPIRY_GRACE_MS = 1500;
const FLUSH_MS = 30_000;
const LAST_TRY_MS = 1000;

/** Files a request after the events before it. Null if the signal aborted, or it expired, before the server had it. */
export function fileRequest(link: Link, input: RequestInput, signal?: AbortSignal): Promise<AgentRequest | null> {
  return within(patienceMs(input), signal, (limit) => file(link, input, limit));
}

export async function ask(link: Link, input: RequestInput, options: AskOptions = {}): Promise<Answer> {
  const request = await within(patienceMs(input), options.signal, async (limit) => {
    const filed = await file(link, input, limit);
    if (filed?.status !== "pending" || limit.aborted) return filed;
    options.onPending?.(filed);
    return (await waitForRequest(link.connection, filed.id, patience(link, limit))) ?? filed;
  });
  return settle(link, request, options);
}

/** Waits for a request that was filed earlier, perhaps by another process. Null if the signal aborted first. */
export async function collect(link: Link, id: string, options: AskOptions = {}): Promise<Answer | null> {
  const request = await waitForRequest(link.connection, id, patience(link, options.signal));
  return request && settle(link, request, { receipt: options.receipt });
}

async function file(link: Link, input: RequestInput, signal: AbortSignal): Promise<AgentRequest | null> {
  const { connection, reporter } = link;
  const flushed = await persist(() => within(FLUSH_MS, signal, (limit) => reporter.flush(limit)), { signal });
  if (flushed.kind === "refused") throw refusalError(connection, flushed);
  if (signal.aborted) return null;
  const keyed = { ...input, key: input.key ?? randomUUID() };
  return (
    (await createRequest(connection, keyed, patience(link, signal))) ??
    // The call that was cut short may have filed it, and withdrawing it takes its id.
    (await within(LAST_TRY_MS, undefined, (limit) => createRequest(connection, keyed, { signal: limit })))
  );
}

async function settle(link: Link, last: AgentRequest | null, { signal, receipt }: AskOptions): Promise<Answer> {
  const request = last?.status === "pending" ? ((await withdrawRequest(link.connection, last.id)) ?? last) : last;
  const abandoned = signal?.aborted === true;
  if (request?.status === "pending") {
    link.notify({ kind: "warning", message: `The request could not be withdrawn, and may still show: ${request.url}` });
  }
  if (request?.status === "decided" && (abandoned || receipt !== false)) {
    const outcome = abandoned ? { applied: false, note: "The agent had stopped waiting." } : {};
    link.reporter.report([{ run: request.run, type: "receipt", of: request.id, ...outcome }]);
  }
  if (abandoned) return { outcome: "withdrawn", request };
  // Time ran out here before it did on the server. A decision that still came first counts.
  if (!request || (last?.status === "pending" && request.status !== "decided")) return { outcome: "expired", request };
  return answerOf(request);
}

function patienceMs({ expiresInSeconds }: RequestInput): number {
  return (expiresInSeconds ?? Number.POSITIVE_INFINITY) * 1000 + EXPIRY_GRACE_MS;
}

function patience({ connection, notify }: Link, signal: AbortSignal | undefined): Patience {
  const onAway = ({ reason }: Away) =>
    notify({ kind: "away", message: `Cannot reach ${connection.url} (${reason}). Still waiting.` });
  return { signal, onAway };
}
