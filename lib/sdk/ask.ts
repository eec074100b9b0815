import { randomUUID } from "node:crypto";
import { attachmentsNamedBy } from "../core/attachments/named";
import type { AgentRequest, RequestInput } from "../protocol/requests";
import { type Answer, answerOf } from "./answer";
import type { Connection } from "./config";
import type { Notify } from "./notice";
import type { Reporter } from "./reporter";
import { createRequest, waitForRequest, withdrawRequest } from "./requests";
import { type RetryOptions, retry, withTimeout } from "./retry";
import { refusalError, type ServerUnreachable } from "./transport";

/** What asking needs from a client. */
export type ClientContext = { connection: Connection; reporter: Reporter; notify: Notify };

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
/** A request waits this long for its attachments, and then goes ahead of them. */
const ATTACHMENTS_MS = 3000;
const LAST_ATTEMPT_MS = 1000;

/** Files a request after the latest events, and ahead of a backlog. Null if the signal aborted, or it expired, before the server had it. */
export function fileRequest(
  context: ClientContext,
  input: RequestInput,
  signal?: AbortSignal,
): Promise<AgentRequest | null> {
  return withTimeout(timeoutMs(input), signal, (limit) => file(context, input, limit));
}

export async function ask(context: ClientContext, input: RequestInput, options: AskOptions = {}): Promise<Answer> {
  const request = await withTimeout(timeoutMs(input), options.signal, async (limit) => {
    const filed = await file(context, input, limit);
    if (filed?.status !== "pending" || limit.aborted) return filed;
    options.onPending?.(filed);
    return (await waitForRequest(context.connection, filed.id, waitOptions(context, limit))) ?? filed;
  });
  return settle(context, request, options);
}

/** Waits for a request that was filed earlier, perhaps by another process. Null if the signal aborted first. */
export async function collect(context: ClientContext, id: string, options: AskOptions = {}): Promise<Answer | null> {
  const request = await waitForRequest(context.connection, id, waitOptions(context, options.signal));
  return request && settle(context, request, { receipt: options.receipt });
}

async function file(context: ClientContext, input: RequestInput, signal: AbortSignal): Promise<AgentRequest | null> {
  const { connection, reporter } = context;
  const flushed = await retry(() => withTimeout(FLUSH_MS, signal, (limit) => reporter.flushNew(limit)), { signal });
  if (flushed.kind === "refused") throw refusalError(connection, flushed);
  if (attachmentsNamedBy(input).length > 0)
    await withTimeout(ATTACHMENTS_MS, signal, (limit) => reporter.uploader.flush(limit));
  if (signal.aborted) return null;
  const keyed = { ...input, key: input.key ?? randomUUID(), ...(reporter.hasBacklog && { aheadOfBacklog: true }) };
  const filed =
    (await createRequest(connection, keyed, retryOptions(context, signal))) ??
    // The call that was cut short may have filed it, and withdrawing it takes its id.
    (await withTimeout(LAST_ATTEMPT_MS, undefined, (limit) => createRequest(connection, keyed, { signal: limit })));
  if (filed) warnIfStranded(context, filed);
  return filed;
}

function warnIfStranded({ notify }: ClientContext, { askedOf, url }: AgentRequest): void {
  if (askedOf?.problem) notify({ kind: "warning", message: `${askedOf.problem} ${url}` });
}

/** An approver may lose their role while the request waits. */
const waitOptions = (context: ClientContext, signal: AbortSignal | undefined) => ({
  ...retryOptions(context, signal),
  onStillPending: (request: AgentRequest) => warnIfStranded(context, request),
});

async function settle(
  context: ClientContext,
  last: AgentRequest | null,
  { signal, receipt }: AskOptions,
): Promise<Answer> {
  const request = last?.status === "pending" ? ((await withdrawRequest(context.connection, last.id)) ?? last) : last;
  const abandoned = signal?.aborted === true;
  if (request?.status === "pending") {
    context.notify({
      kind: "warning",
      message: `The request could not be withdrawn, and may still show: ${request.url}`,
    });
  }
  if (request?.status === "decided" && (abandoned || receipt !== false)) {
    const outcome = abandoned ? { applied: false, note: "The agent had stopped waiting." } : {};
    context.reporter.report([{ run: request.run, type: "receipt", of: request.id, ...outcome }]);
  }
  if (abandoned) return { outcome: "withdrawn", request };
  // Time ran out here before it did on the server. A decision that still came first counts.
  if (!request || (last?.status === "pending" && request.status !== "decided")) return { outcome: "expired", request };
  return answerOf(request);
}

function timeoutMs({ expiresInSeconds }: RequestInput): number {
  return (expiresInSeconds ?? Number.POSITIVE_INFINITY) * 1000 + EXPIRY_GRACE_MS;
}

function retryOptions({ connection, notify }: ClientContext, signal: AbortSignal | undefined): RetryOptions {
  const onUnreachable = ({ reason }: ServerUnreachable) =>
    notify({ kind: "away", message: `Cannot reach ${connection.url} (${reason}). Still waiting.` });
  return { signal, onUnreachable };
}
