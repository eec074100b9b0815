// Decides when ingest may use the server, so that a flood of events cannot hold up a decision or another token's events.
// A request is admitted, cut into slices, and each slice waits for a permit of its token and for any urgent work.

import { performance } from "node:perf_hooks";
import { setTimeout as sleep, setImmediate as yieldToOthers } from "node:timers/promises";
import type { PoolName } from "@/db/database";
import type { Clock } from "./clock";
import { HttpError } from "./problem";

const MIB = 1024 * 1024;
/** One token can always send a body of the largest size, and can never take all the room. */
const BYTES_IN_FLIGHT = { token: 40 * MIB, all: 64 * MIB };
/** A parsed value is weighed so that a body with the most values counts as much as one with the most bytes. */
const BYTES_PER_VALUE = 16;
const OPEN_REQUESTS = 1000;
const BURST_SECONDS = 2;
/** In events: a request has a cost of its own, however little it holds. */
const LEAST_CHARGE = 10;
/** One fewer than the ingest pool has connections, so that another token's events never wait behind a flood. */
const SLICES_AT_ONCE = 3;
const SLICE_ITEMS = 250;
/** The embedded database runs on this thread, so a decision waits for as long as one slice takes. */
const EMBEDDED_SLICE_ITEMS = 100;
/** A slice of large events is closed early: the time to read them is the best measure of the time to store them. */
const SLICE_READ_MS = 20;
/** A call can wait for a dozen such slices, and a pause after each would halve the rate of single events. */
const SHORT_SLICE_MS = 8;
/** Ingest waits no longer than this for urgent work, which may itself be waiting for a lock. */
const URGENT_MS = 250;
/** A decision makes a dozen trips to the database, and each waits for one turn of every fold that is under way. */
const TURN_MS = 1;

class Semaphore {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(permits: number) {
    this.#free = permits;
  }

  /** Gives a function that releases the permit. Calling it again does nothing. */
  async acquire(): Promise<() => void> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let released = false;
    return () => {
      if (released) return;
      released = true;
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
    };
  }
}

/** What one agent token has in flight. */
interface Sender {
  bytes: number;
  requests: number;
  /** A token bucket, in events. A big batch can take it below zero. */
  allowance: number;
  refilledAt: number;
  slices: Semaphore;
}

export interface Admission {
  /** Makes room for a body that has grown to this size, or throws. */
  holdBytes(bytes: number): void;
  /** The same, for this many parsed values. */
  holdValues(values: number): void;
  /** Counts events or spans against the token's rate. */
  charge(count: number): void;
}

const rateLimited = (cause: string) =>
  new HttpError(429, "rate_limited", `This token ${cause}. Send the same request again after Retry-After.`);

async function untilIdle(limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  let busy: boolean;
  do {
    const before = performance.eventLoopUtilization();
    await sleep(2);
    // A timer that is overdue fires before the sockets are read.
    await yieldToOthers();
    busy = performance.eventLoopUtilization(before).utilization > 0.5;
  } while (busy && performance.now() < deadline);
}

/** Does long work in short turns, between which the thread serves others. */
export async function eachInTurns<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let until = performance.now() + TURN_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < until) continue;
    await yieldToOthers();
    until = performance.now() + TURN_MS;
  }
}

export class Scheduler {
  readonly #embedded: boolean;
  readonly #rate: number;
  readonly #senders = new Map<string, Sender>();
  #bytesInFlight = 0;
  readonly #urgent = new Set<Promise<unknown>>();
  readonly #clock: Clock;
  readonly #thread = new Semaphore(1);
  readonly #lockWaits = { main: new Semaphore(1), ingest: new Semaphore(1), decisions: new Semaphore(1) };

  constructor(options: { embedded: boolean; eventsPerSecond: number; clock: Clock }) {
    this.#clock = options.clock;
    this.#embedded = options.embedded;
    this.#rate = options.eventsPerSecond;
  }

  /** Runs one ingest request, unless its token is running away (429) or the server has no room for it (503). */
  async admit<T>(tokenId: string, work: (admission: Admission) => Promise<T>): Promise<T> {
    const sender = this.#senderOf(tokenId);
    if (sender.allowance <= 0) throw rateLimited(`sends over ${this.#rate.toLocaleString("en-US")} events a second`);
    if (sender.requests >= OPEN_REQUESTS) throw rateLimited(`has ${OPEN_REQUESTS} requests open`);
    let held = 0;
    const holdBytes = (bytes: number) => {
      const more = Math.max(0, bytes - held);
      if (sender.bytes + more > BYTES_IN_FLIGHT.token) throw rateLimited("has too much data waiting to be stored");
      if (this.#bytesInFlight + more > BYTES_IN_FLIGHT.all) {
        throw new HttpError(503, "busy", "Too much data is waiting to be stored. Send the same request again shortly.");
      }
      held += more;
      sender.bytes += more;
      this.#bytesInFlight += more;
    };
    sender.requests += 1;
    sender.allowance -= LEAST_CHARGE;
    try {
      return await work({
        holdBytes,
        holdValues: (values) => holdBytes(values * BYTES_PER_VALUE),
        charge(count) {
          sender.allowance -= Math.max(0, count - LEAST_CHARGE);
        },
      });
    } finally {
      sender.requests -= 1;
      sender.bytes -= held;
      this.#bytesInFlight -= held;
    }
  }

  /**
   * Reads items a slice at a time, yielding the thread between slices. What `read` gives as null is left out. A slice
   * grows to twice its size rather than split a group.
   */
  async *slices<Raw, Item>(
    groups: Raw[][],
    read: (raw: Raw) => Item | null,
    most = SLICE_ITEMS,
  ): AsyncGenerator<Item[]> {
    const size = this.#embedded ? Math.min(most, EMBEDDED_SLICE_ITEMS) : most;
    let slice: Item[] = [];
    let startedAt = performance.now();
    for (const group of groups) {
      for (const [index, raw] of group.entries()) {
        const item = read(raw);
        if (item !== null) slice.push(item);
        const room = index === group.length - 1 ? 1 : 2;
        if (slice.length < size * room && performance.now() - startedAt < SLICE_READ_MS * room) continue;
        if (slice.length > 0) yield slice;
        await yieldToOthers();
        [slice, startedAt] = [[], performance.now()];
      }
    }
    if (slice.length > 0) yield slice;
  }

  /**
   * Runs one slice of a token's work once its earlier ones leave room, and no urgent work is under way. The slice calls
   * `release` when it begins a long wait for a lock, so that one locked run does not hold up the token's other runs.
   */
  async runSlice<T>(tokenId: string, slice: (release: () => void) => Promise<T>): Promise<T> {
    const release = await this.#senderOf(tokenId).slices.acquire();
    try {
      await Promise.all(this.#urgent);
      return await (this.#embedded ? this.#shareThread(() => slice(release)) : slice(release));
    } finally {
      release();
    }
  }

  /** While `work` is under way, no slice begins. */
  urgently<T>(work: Promise<T>): Promise<T> {
    const over: Promise<unknown> = Promise.race([work.catch(() => {}), sleep(URGENT_MS)]).then(() =>
      this.#urgent.delete(over),
    );
    this.#urgent.add(over);
    return work;
  }

  /** Long waits for a lock go one at a time, so that a locked run ties up one of a pool's connections and not all. */
  async waitForLock<T>(pool: PoolName, work: () => Promise<T>): Promise<T> {
    const release = await this.#lockWaits[pool].acquire();
    return work().finally(release);
  }

  /**
   * The embedded database works on the thread that answers calls, and a call needs it a dozen times. So slices run one at
   * a time, and after each the thread does whatever else it has, for at most as long as the slice took.
   */
  async #shareThread<T>(slice: () => Promise<T>): Promise<T> {
    const release = await this.#thread.acquire();
    const began = performance.now();
    try {
      return await slice();
    } finally {
      const tookMs = performance.now() - began;
      void (tookMs < SHORT_SLICE_MS ? yieldToOthers() : untilIdle(tookMs)).then(release);
    }
  }

  #senderOf(tokenId: string): Sender {
    const [now, burst] = [this.#clock.monotonic(), this.#rate * BURST_SECONDS];
    const sender = this.#senders.get(tokenId) ?? {
      bytes: 0,
      requests: 0,
      allowance: burst,
      refilledAt: now,
      slices: new Semaphore(SLICES_AT_ONCE),
    };
    this.#senders.set(tokenId, sender);
    sender.allowance = Math.min(burst, sender.allowance + ((now - sender.refilledAt) / 1000) * this.#rate);
    sender.refilledAt = now;
    return sender;
  }
}
