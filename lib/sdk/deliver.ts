import type { IngestReply } from "../protocol/events";
import { parseObject } from "../values/json";
import { Batcher } from "./batches";
import type { Connection } from "./config";
import type { Spool } from "./spool";
import { type Refused, type ServerUnreachable, send } from "./transport";

/** After `unreachable` or `refused`, what was not confirmed is still in the spool. */
export type Delivery = { kind: "sent" } | ServerUnreachable | Refused;

/** An event that the server will never take. `event` is null if its line was damaged on disk. */
export type Rejection = { event: Record<string, unknown> | null; error: string };

export interface DeliverOptions {
  /** The files to send. By default, all that the spool holds now. */
  names?: string[];
  /** Carries the batches' size, and the place in a long file, from one attempt to the next. */
  batcher?: Batcher;
  /** Lets the process exit in the middle of a call. */
  unref?: boolean;
  /** For a process that sends once and ends. It needs a `signal` that ends the wait. */
  plainSocket?: boolean;
  signal?: AbortSignal;
  /** Each reply, with its warnings, run links and directives. */
  onReply?: (reply: IngestReply) => void;
  onRejected?: (rejection: Rejection) => void;
}

/** Sends files in their order, and stops at the first batch that does not get through. */
export async function deliver(connection: Connection, spool: Spool, options: DeliverOptions = {}): Promise<Delivery> {
  const { names = spool.list(), batcher = new Batcher(), signal, unref, plainSocket } = options;
  const reject = (line: string, error: string) => {
    spool.addRejected(line, error);
    options.onRejected?.({ event: parseObject(line), error });
  };

  async function post(lines: string[]): Promise<Delivery> {
    const body = `[${lines.join(",")}]`;
    const call = { method: "POST", path: "/api/v1/events", body, expect: "rejected" } as const;
    const reply = await send<IngestReply>(connection, { ...call, signal, unref, plainSocket });
    if (reply.kind === "unreachable") return reply;
    if (reply.kind === "ok" || (reply.status === 422 && Array.isArray(reply.body.rejected))) {
      const result = reply.body as IngestReply;
      for (const { index, error } of result.rejected) reject(lines[index] ?? "", error);
      options.onReply?.(result);
      return { kind: "sent" };
    }
    if (!isBodyError(reply)) return reply;
    // Halving finds the event at fault, which would otherwise block all those behind it.
    if (lines.length === 1) {
      reject(lines[0] ?? "", `HTTP ${reply.status}: ${reply.detail}`);
      return { kind: "sent" };
    }
    const first = await post(lines.slice(0, lines.length >> 1));
    return first.kind === "sent" ? post(lines.slice(lines.length >> 1)) : first;
  }

  for (const batch of batcher.batches(spool, names)) {
    const whole: string[] = [];
    const torn: string[] = [];
    for (const line of batch.lines) (parseObject(line) ? whole : torn).push(line);
    // Not `performance`, whose module every start of the hook would then load.
    const began = process.uptime();
    const delivery: Delivery = whole.length > 0 ? await post(whole) : { kind: "sent" };
    if (delivery.kind !== "sent") {
      batcher.shrink();
      await spool.syncAndTrim();
      return delivery;
    }
    batcher.sent(batch, (process.uptime() - began) * 1000);
    for (const line of torn) reject(line, "it was only partly written to the spool");
    for (const name of batch.completes) spool.remove(name);
  }
  return { kind: "sent" };
}

/** A proxy's own 400 says nothing about the events, but its 413 does. */
function isBodyError({ status, body }: Refused): boolean {
  return status === 413 || ((status === 400 || status === 422) && "code" in body);
}
