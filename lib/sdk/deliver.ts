import type { IngestReply } from "../protocol/events";
import type { Connection } from "./config";
import { BATCH, type Spool } from "./spool";
import { type Away, parseObject, type Refused, send } from "./transport";

/** After `away` or `refused`, what was not confirmed is still in the spool. */
export type Delivery = { kind: "sent" } | Away | Refused;

/** An event that the server will never take. `event` is null if its line was damaged on disk. */
export type Rejection = { event: Record<string, unknown> | null; error: string };

export interface DeliverOptions {
  signal?: AbortSignal;
  /** Each reply, with its warnings, run links and directives. */
  onReply?: (reply: IngestReply) => void;
  onRejected?: (rejection: Rejection) => void;
}

/** Sends what the spool holds now, oldest first, and stops at the first batch that does not get through. */
export async function deliver(connection: Connection, spool: Spool, options: DeliverOptions = {}): Promise<Delivery> {
  const reject = (line: string, error: string) => {
    spool.setAside(line, error);
    options.onRejected?.({ event: parseObject(line), error });
  };

  async function post(lines: string[]): Promise<Delivery> {
    const body = `[${lines.join(",")}]`;
    const call = { method: "POST", path: "/api/v1/events", body, expect: "rejected", signal: options.signal } as const;
    const reply = await send<IngestReply>(connection, call);
    if (reply.kind === "away") return reply;
    if (reply.kind === "ok" || (reply.status === 422 && Array.isArray(reply.body.rejected))) {
      const result = reply.body as IngestReply;
      for (const { index, error } of result.rejected) reject(lines[index] ?? "", error);
      options.onReply?.(result);
      return { kind: "sent" };
    }
    if (!blamesTheBody(reply)) return reply;
    // Halving finds the event at fault, which would otherwise block all those behind it.
    if (lines.length === 1) {
      reject(lines[0] ?? "", `HTTP ${reply.status}: ${reply.detail}`);
      return { kind: "sent" };
    }
    const first = await post(lines.slice(0, lines.length >> 1));
    return first.kind === "sent" ? post(lines.slice(lines.length >> 1)) : first;
  }

  for (const { names, lines } of batches(spool)) {
    const whole: string[] = [];
    const torn: string[] = [];
    for (const line of lines) (parseObject(line) ? whole : torn).push(line);
    const delivery: Delivery = whole.length > 0 ? await post(whole) : { kind: "sent" };
    if (delivery.kind !== "sent") return spool.keep().then(() => delivery);
    for (const line of torn) reject(line, "it was only partly written to the spool");
    for (const name of names) spool.remove(name);
  }
  return { kind: "sent" };
}

/** A proxy's own 400 says nothing about the events, but its 413 does. */
function blamesTheBody({ status, body }: Refused): boolean {
  return status === 413 || ((status === 400 || status === 422) && "code" in body);
}

function* batches(spool: Spool): Generator<{ names: string[]; lines: string[] }> {
  let batch = { names: [] as string[], lines: [] as string[], bytes: 0 };
  for (const name of spool.list()) {
    const lines = spool.read(name);
    if (!lines) continue;
    const bytes = lines.reduce((sum, line) => sum + Buffer.byteLength(line), 0);
    const full = batch.lines.length + lines.length > BATCH.events || batch.bytes + bytes > BATCH.bytes;
    if (full && batch.names.length > 0) {
      yield batch;
      batch = { names: [], lines: [], bytes: 0 };
    }
    batch.names.push(name);
    for (const line of lines) batch.lines.push(line);
    batch.bytes += bytes;
  }
  if (batch.names.length > 0) yield batch;
}
