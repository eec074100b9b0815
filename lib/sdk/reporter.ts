import type { IngestReply } from "../protocol/events";
import type { Connection } from "./config";
import { type Delivery, deliver, type Rejection } from "./deliver";
import { codeOf, messageOf } from "./errors";
import type { Notify } from "./notice";
import { backoffMs, sleep, within } from "./retry";
import { Spool } from "./spool";
import { serialize, stamp } from "./stamp";
import { type Away, refusalError } from "./transport";

/** Events reported close together share one call. */
const GATHER_MS = 20;
/** How long sending in the background may keep a process alive that has nothing else to do. */
const BACKGROUND_MS = 10_000;
const AFTER_REFUSAL_MS = 60_000;

/** Writes events to the spool at once, and sends them in the background. */
export class Reporter {
  readonly spool: Spool;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<Delivery> | undefined;
  #failures = 0;
  /** The server's last `Retry-After`, while it holds. */
  #rest: { away: Away; until: number } | undefined;
  readonly #closing = new AbortController();

  constructor(
    private readonly connection: Connection,
    folder: string | null,
    private readonly notify: Notify,
    private readonly onReply: (reply: IngestReply) => void,
  ) {
    this.spool = new Spool(folder, (error) => {
      const why = codeOf(error) ?? messageOf(error);
      if (why === "spool_full") return notify({ kind: "disk", message: messageOf(error) });
      notify({ kind: "disk", message: `Cannot use the spool in ${folder} (${why}). Unsent events are lost on exit.` });
    });
  }

  report(events: object[]): void {
    const lines: string[] = [];
    for (const event of events) {
      try {
        lines.push(serialize(stamp(event)));
      } catch (cause) {
        const error = `it cannot be written as JSON: ${messageOf(cause)}`;
        this.notify({ kind: "rejected", event: null, error, message: `An event was not sent, because ${error}` });
      }
    }
    this.spool.add(lines);
    this.#schedule(GATHER_MS);
  }

  /** Tries to send all that was reported so far. It waits out a `Retry-After`, but not a server that is down. */
  async flush(signal: AbortSignal): Promise<Delivery> {
    const late = new Promise<Away>((resolve) => {
      const giveUp = () => resolve(this.#rest?.away ?? { kind: "away", reason: "no reply in time" });
      if (signal.aborted) giveUp();
      signal.addEventListener("abort", giveUp, { once: true });
    });
    for (;;) {
      if (this.#rest) await sleep(this.#rest.until - Date.now(), signal);
      if (signal.aborted) return late;
      // A delivery that is under way began before the latest events were spooled.
      if (this.#sending) {
        await Promise.race([this.#sending, late]);
        continue;
      }
      const delivery = await this.#send(signal);
      if (delivery.kind !== "away" || delivery.retryAfterMs === undefined) return delivery;
    }
  }

  /** Stops sending in the background. What is in the spool goes with the next process that reports. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#timer);
    await this.spool.sync();
  }

  #schedule(ms: number): void {
    if (this.#timer || this.#closing.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      const restMs = (this.#rest?.until ?? 0) - Date.now();
      if (this.#sending || restMs > 0) this.#schedule(Math.max(restMs, GATHER_MS));
      else void within(BACKGROUND_MS, this.#closing.signal, (signal) => this.#send(signal));
    }, ms);
    // A process may end while the server is away: its events are on disk.
    if (this.#failures > 0) this.#timer.unref();
  }

  async #send(signal: AbortSignal): Promise<Delivery> {
    this.#sending = deliver(this.connection, this.spool, {
      signal,
      onRejected: (rejection) => this.#rejected(rejection),
      onReply: this.onReply,
    }).catch((error: unknown) => ({ kind: "away", reason: messageOf(error) }));
    const delivery = await this.#sending;
    this.#sending = undefined;
    this.#rest = undefined;
    if (delivery.kind === "sent") this.#failures = 0;
    else this.#failed(delivery);
    return delivery;
  }

  #failed(delivery: Exclude<Delivery, { kind: "sent" }>): void {
    const where = this.spool.folder && this.spool.durable ? `in ${this.spool.folder}` : "in memory";
    if (delivery.kind === "refused") {
      const { message } = refusalError(this.connection, delivery);
      this.notify({ kind: "refused", message: `${message} The events are kept ${where}.` });
    } else {
      if (delivery.retryAfterMs) this.#rest = { away: delivery, until: Date.now() + delivery.retryAfterMs };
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
