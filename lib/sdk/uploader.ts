import { AttachmentSpool } from "./attachment-spool";
import type { Connection } from "./config";
import type { Delivery } from "./deliver";
import { codeOf, messageOf } from "./errors";
import type { Notify } from "./notice";
import { backoffMs, sleep, withTimeout } from "./retry";
import { upload } from "./upload";

/** How long sending in the background may keep a process alive that has nothing else to do. */
const BACKGROUND_MS = 10_000;
const AFTER_REFUSAL_MS = 60_000;

/** Writes attachments to their spool at once, and sends them in the background, apart from the events. */
export class Uploader {
  readonly spool: AttachmentSpool;
  #sending: Promise<Delivery> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  readonly #closing = new AbortController();

  constructor(
    private readonly connection: Connection,
    eventsFolder: string | null,
    private readonly notify: Notify,
  ) {
    this.spool = new AttachmentSpool(eventsFolder, (error) => {
      if (codeOf(error) === "attachment_dropped") return this.#dropped(messageOf(error));
      const why = codeOf(error) ?? messageOf(error);
      notify({ kind: "disk", message: `Cannot use ${this.spool.folder} (${why}). Unsent files are lost on exit.` });
    });
  }

  attach(content: Uint8Array | string, name: string): string {
    const id = this.spool.add(content, name);
    this.resume();
    return id;
  }

  /** Sends what waits, unless the last try has just failed. */
  resume(): void {
    if (!this.#retry && this.spool.hasWaiting) void this.#send();
  }

  /** Resolves once nothing waits, a try has failed, or the signal aborts. Sending goes on after that. */
  async flush(signal: AbortSignal): Promise<Delivery> {
    if (!this.spool.hasWaiting) return { kind: "sent" };
    const forever = Number.POSITIVE_INFINITY;
    const delivery = await withTimeout(forever, signal, (limit) => Promise.race([this.#send(), sleep(forever, limit)]));
    return delivery ?? { kind: "unreachable", reason: "no reply in time", slow: true };
  }

  #send(): Promise<Delivery> {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#sending ??= this.#sendAll();
    return this.#sending;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#retry);
    await this.spool.sync();
  }

  async #sendAll(): Promise<Delivery> {
    const { signal } = this.#closing;
    const keepAlive = setTimeout(() => {}, BACKGROUND_MS);
    const options = { signal, unref: true, onDropped: (message: string) => this.#dropped(message) };
    let delivery: Delivery;
    do delivery = await upload(this.connection, this.spool, options);
    while (delivery.kind === "sent" && this.spool.hasWaiting);
    clearTimeout(keepAlive);
    this.#sending = undefined;
    if (delivery.kind === "sent") this.#failures = 0;
    else if (!signal.aborted) {
      const waitMs = delivery.kind === "refused" ? AFTER_REFUSAL_MS : backoffMs(this.#failures++, delivery);
      this.#retry = setTimeout(() => this.#send(), waitMs).unref();
    }
    return delivery;
  }

  #dropped(message: string): void {
    this.notify({ kind: "rejected", event: null, error: message, message });
  }
}
