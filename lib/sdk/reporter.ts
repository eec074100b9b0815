import { mayHoldImage, takeImages } from "../core/attachments/inline-images";
import type { IngestReply } from "../protocol/events";
import { SendOrder } from "./backlog";
import { Batcher } from "./batches";
import type { Connection } from "./config";
import { type DeliverOptions, type Delivery, deliver, type Rejection } from "./deliver";
import { codeOf, messageOf } from "./errors";
import type { Notify } from "./notice";
import { backoffMs, sleep, withTimeout } from "./retry";
import { Spool } from "./spool";
import { serialize, stamp } from "./stamp";
import { refusalError, type ServerUnreachable } from "./transport";
import { Uploader } from "./uploader";

/** Events reported close together share one call. */
const BATCH_DELAY_MS = 20;
/** How long sending in the background may keep a process alive that has nothing else to do. */
const BACKGROUND_MS = 10_000;
const AFTER_REFUSAL_MS = 60_000;

/** Writes events to the spool at once, and sends them in the background. A backlog drains beside the new ones. */
export class Reporter {
  readonly spool: Spool;
  readonly uploader: Uploader;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<Delivery> | undefined;
  #draining: { done: Promise<Delivery>; stop: AbortController } | undefined;
  readonly #order: SendOrder;
  readonly #backlogBatcher = new Batcher();
  #failures = 0;
  /** The server's last `Retry-After`, while it holds. */
  #retryAfter: { failure: ServerUnreachable; until: number } | undefined;
  readonly #closing = new AbortController();

  constructor(
    private readonly connection: Connection,
    folder: string | null,
    private readonly notify: Notify,
    private readonly onReply: (reply: IngestReply) => void,
  ) {
    this.spool = new Spool(folder, (error) => {
      if (codeOf(error) === "spool_full") return notify({ kind: "disk", message: messageOf(error) });
      const why = codeOf(error) ?? messageOf(error);
      notify({ kind: "disk", message: `Cannot use the spool in ${folder} (${why}). Unsent events are lost on exit.` });
    });
    this.#order = new SendOrder(this.spool);
    this.uploader = new Uploader(connection, folder, notify);
  }

  report(events: object[]): void {
    const lines: string[] = [];
    for (const event of events) {
      try {
        lines.push(this.#withoutImages(serialize(stamp(event))));
      } catch (cause) {
        const error = `it cannot be written as JSON: ${messageOf(cause)}`;
        this.notify({ kind: "rejected", event: null, error, message: `An event was not sent, because ${error}` });
      }
    }
    this.#order.markNew(this.spool.add(lines));
    this.#schedule(BATCH_DELAY_MS);
  }

  /** Tries to send all that waits. It waits out a `Retry-After`, but not a server that is down. */
  async flush(signal: AbortSignal): Promise<Delivery> {
    const timedOut = this.#whenAborted(signal);
    for (;;) {
      const first = await this.#flushNew(signal, timedOut);
      if (first.kind !== "sent" || !this.#draining) return first;
      const rest = await Promise.race([this.#draining.done, timedOut]);
      if (rest.kind === "refused") return rest;
      if (rest.kind === "unreachable" && rest.retryAfterMs === undefined) return { ...rest, slow: true };
    }
  }

  get hasBacklog(): boolean {
    return this.#order.hasBacklog;
  }

  /** Like `flush`, for the new events alone. */
  flushNew(signal: AbortSignal): Promise<Delivery> {
    return this.#flushNew(signal, this.#whenAborted(signal));
  }

  async #flushNew(signal: AbortSignal, timedOut: Promise<ServerUnreachable>): Promise<Delivery> {
    for (;;) {
      if (this.#retryAfter) await sleep(this.#retryAfter.until - Date.now(), signal);
      if (signal.aborted) return timedOut;
      // A delivery that is under way began before the latest events were spooled.
      if (this.#sending) {
        await Promise.race([this.#sending, timedOut]);
        continue;
      }
      const delivery = await this.#send(signal);
      if (delivery.kind !== "unreachable" || delivery.retryAfterMs === undefined) return delivery;
    }
  }

  /** Stops sending in the background. What is in the spool goes with the next process that reports. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#draining?.stop.abort();
    clearTimeout(this.#timer);
    await this.spool.sync();
    await this.uploader.close();
  }

  /** An image would make its event so large that it waits behind all others. */
  #withoutImages(line: string): string {
    if (!mayHoldImage(line)) return line;
    const { event, images } = takeImages<object>(JSON.parse(line));
    for (const { bytes, name } of images) this.uploader.attach(bytes, name);
    return JSON.stringify(event);
  }

  #whenAborted(signal: AbortSignal): Promise<ServerUnreachable> {
    return new Promise((resolve) => {
      const giveUp = () =>
        resolve(this.#retryAfter?.failure ?? { kind: "unreachable", reason: "no reply in time", slow: true });
      if (signal.aborted) giveUp();
      signal.addEventListener("abort", giveUp, { once: true });
    });
  }

  #schedule(ms: number): void {
    if (this.#timer || this.#closing.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      const waitMs = (this.#retryAfter?.until ?? 0) - Date.now();
      if (this.#sending || waitMs > 0) this.#schedule(Math.max(waitMs, BATCH_DELAY_MS));
      else void withTimeout(BACKGROUND_MS, this.#closing.signal, (signal) => this.#send(signal));
    }, ms);
    // A process may end while the server is unreachable: its events are on disk.
    if (this.#failures > 0) this.#timer.unref();
  }

  async #send(signal: AbortSignal): Promise<Delivery> {
    const { first, backlog } = this.#order.prepare();
    this.#retryAfter = undefined;
    this.#sending = this.#deliver({ names: first, signal });
    const delivery = await this.#sending;
    this.#sending = undefined;
    // An earlier process may have left some.
    if (delivery.kind === "sent") this.uploader.resume();
    if (delivery.kind !== "sent") {
      this.#order.keepLatest();
      this.#failed(delivery);
    } else if (backlog.length > 0) this.#draining ??= this.#drain(backlog);
    else this.#failures = 0;
    return delivery;
  }

  /** No deadline cuts a backlog short, since one event may take the link longer than any. The process may still exit. */
  #drain(names: string[]) {
    const stop = new AbortController();
    const keepAlive = setTimeout(() => {}, BACKGROUND_MS);
    const options = { names, batcher: this.#backlogBatcher, signal: stop.signal, unref: true };
    const done = this.#deliver(options).then((delivery) => {
      clearTimeout(keepAlive);
      this.#draining = undefined;
      // A finish may have joined the backlog meanwhile.
      if (delivery.kind === "sent") this.#schedule(BATCH_DELAY_MS);
      else if (!stop.signal.aborted) this.#failed(delivery);
      return delivery;
    });
    return { done, stop };
  }

  #deliver(options: DeliverOptions): Promise<Delivery> {
    return deliver(this.connection, this.spool, {
      ...options,
      onRejected: (rejection) => this.#rejected(rejection),
      onReply: (reply) => {
        this.#failures = 0;
        this.onReply(reply);
      },
    }).catch((error: unknown) => ({ kind: "unreachable", reason: messageOf(error) }));
  }

  #failed(delivery: Exclude<Delivery, { kind: "sent" }>): void {
    const where = this.spool.folder && this.spool.durable ? `in ${this.spool.folder}` : "in memory";
    if (delivery.kind === "refused") {
      const { message } = refusalError(this.connection, delivery);
      this.notify({ kind: "refused", message: `${message} The events are kept ${where}.` });
    } else {
      if (delivery.retryAfterMs) this.#retryAfter = { failure: delivery, until: Date.now() + delivery.retryAfterMs };
      const message = `Cannot reach ${this.connection.url} (${delivery.reason}). Events wait ${where} until it is back.`;
      if (this.#failures === 0) this.notify({ kind: "away", message });
    }
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#failures++;
    this.#schedule(delivery.kind === "refused" ? AFTER_REFUSAL_MS : backoffMs(this.#failures, delivery));
  }

  #rejected({ event, error }: Rejection): void {
    const what = typeof event?.type === "string" ? `A ${event.type} event` : "An event";
    const kept = this.spool.rejectedFile ? ` (kept in ${this.spool.rejectedFile})` : "";
    this.notify({ kind: "rejected", event, error, message: `${what} was rejected: ${error}${kept}` });
  }
}
