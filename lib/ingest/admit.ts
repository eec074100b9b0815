import type { Agent } from "@/lib/access/caller";
import { readBytes } from "@/lib/http/body";
import { Refusal } from "@/lib/http/problem";
import { LIMITS } from "@/lib/protocol/limits";

const MIB = 1024 * 1024;
/** One token can always send a body of the largest size, and can never take all the room. */
const BYTES_IN_FLIGHT = { token: 40 * MIB, all: 64 * MIB };
/** A parsed value is weighed so that a body with the most values counts as much as one with the most bytes. */
const BYTES_PER_VALUE = 16;
const OPEN_REQUESTS = 1000;
const DEFAULT_RATE = 50_000;
const BURST_SECONDS = 2;
/** A request has a cost of its own, however little it holds. */
const LEAST_CHARGE = 10;

interface Sender {
  bytes: number;
  requests: number;
  /** Events that it may still send. A big batch can take this below zero. */
  allowance: number;
  refilledAt: number;
}

// Next gives each route a copy of this module.
const shared = globalThis as { loopwatchSenders?: { bytes: number; byToken: Map<string, Sender> } };
shared.loopwatchSenders ??= { bytes: 0, byToken: new Map() };
const senders = shared.loopwatchSenders;

/** Events or spans a second, for each agent token and server process. */
function rate(): number {
  const given = Number(process.env.LOOPWATCH_INGEST_RATE);
  return given > 0 ? given : DEFAULT_RATE;
}

function senderOf({ tokenId }: Agent, now: number): Sender {
  const burst = rate() * BURST_SECONDS;
  const sender = senders.byToken.get(tokenId) ?? { bytes: 0, requests: 0, allowance: burst, refilledAt: now };
  senders.byToken.set(tokenId, sender);
  sender.allowance = Math.min(burst, sender.allowance + ((now - sender.refilledAt) / 1000) * rate());
  sender.refilledAt = now;
  return sender;
}

const slowDown = (cause: string) =>
  new Refusal(429, "rate_limited", `This token ${cause}. Send the same request again after Retry-After.`);

export interface Admission {
  /** Reads the body, for as long as there is room for it. */
  read(request: Request): Promise<Buffer>;
  /** Makes room for this many parsed values. */
  reserve(values: number): void;
  /** Counts events or spans against the token's rate. */
  charge(count: number): void;
}

/** Runs one ingest request, unless its token is running away (429) or the server has no room for it (503). */
export async function admit<T>(agent: Agent, work: (admission: Admission) => Promise<T>): Promise<T> {
  const sender = senderOf(agent, performance.now());
  if (sender.allowance <= 0) throw slowDown(`sends over ${rate().toLocaleString("en-US")} events a second`);
  if (sender.requests >= OPEN_REQUESTS) throw slowDown(`has ${OPEN_REQUESTS} requests open`);
  let held = 0;
  function hold(bytes: number): void {
    const more = Math.max(0, bytes - held);
    if (sender.bytes + more > BYTES_IN_FLIGHT.token) throw slowDown("has too much data waiting to be stored");
    if (senders.bytes + more > BYTES_IN_FLIGHT.all) {
      throw new Refusal(503, "busy", "Too much data is waiting to be stored. Send the same request again shortly.");
    }
    held += more;
    sender.bytes += more;
    senders.bytes += more;
  }
  sender.requests += 1;
  sender.allowance -= LEAST_CHARGE;
  try {
    return await work({
      read: (request) => readBytes(request, LIMITS.bodyBytes, hold),
      reserve: (values) => hold(values * BYTES_PER_VALUE),
      charge(count) {
        sender.allowance -= Math.max(0, count - LEAST_CHARGE);
      },
    });
  } finally {
    sender.requests -= 1;
    sender.bytes -= held;
    senders.bytes -= held;
  }
}
