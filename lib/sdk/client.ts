import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { attachmentIdOf } from "../core/attachments/content";
import type { IngestReply } from "../protocol/events";
import type { Answer } from "./answer";
import { type AskOptions, type ClientContext, collect } from "./ask";
import { type Connection, findConnection, flushMs, inheritedRepository } from "./config";
import { messageOf } from "./errors";
import type { LoopwatchEvent } from "./event";
import { type Notify, printNotice, withoutRepeats } from "./notice";
import { Reporter } from "./reporter";
import { withTimeout } from "./retry";
import { Run } from "./run";
import { spoolFolder } from "./spool";
import type { Refused } from "./transport";

export interface LoopwatchOptions extends Partial<Connection> {
  /** The folder whose repository chooses among the saved tokens, or null for the machine's. By default the working folder. */
  folder?: string | null;
  /** False keeps unsent events in memory only, for a process with no disk of its own. */
  spool?: boolean;
  /** Receives outages, refusals and rejected events. By default they are printed on standard error. */
  onNotice?: Notify;
}

/** `away`: the server is unreachable, or with `slow` time ran out. After that or `refused`, events are still in the spool. */
export type Flushed =
  | { kind: "sent" }
  | { kind: "away"; reason: string; retryAfterMs?: number; slow?: boolean }
  | Refused
  | { kind: "not_configured" };

const FLUSH_MS = 5000;
const MAX_URLS = 1000;

/** A client of one server. Without one it still works: reporting says so once and does nothing, and asking throws. */
export class Loopwatch {
  readonly #context: ClientContext | { missing: unknown };
  readonly #notify: Notify;
  readonly #urls = new Map<string, string>();
  readonly #closing = new AbortController();

  constructor(options: LoopwatchOptions = {}) {
    const notify = withoutRepeats(options.onNotice ?? printNotice);
    this.#notify = notify;
    // Every live run listens for the client's end.
    setMaxListeners(0, this.#closing.signal);
    try {
      const connection = findConnection(options, options.folder === undefined ? inheritedRepository() : options.folder);
      const folder = options.spool === false ? null : spoolFolder(connection);
      const reporter = new Reporter(connection, folder, notify, (reply) => this.#onReply(reply));
      this.#context = { connection, reporter, notify };
    } catch (missing) {
      this.#context = { missing };
    }
  }

  get configured(): boolean {
    return "connection" in this.#context;
  }

  /** Whether every event and attachment that is still unsent is on disk. */
  get durable(): boolean {
    if (!("reporter" in this.#context)) return false;
    const { spool, uploader } = this.#context.reporter;
    return spool.durable && uploader.spool.durable;
  }

  /** The run with this key. It exists on the server from its first event. */
  run(key: string = process.env.LOOPWATCH_RUN || randomUUID()): Run {
    const host = {
      report: (event: LoopwatchEvent) => this.report(event),
      attach: (content: Uint8Array | string, name: string) => this.attach(content, name),
      context: () => this.#connected(),
      urlOf: (run: string) => this.#urls.get(run),
      configured: this.configured,
      closed: this.#closing.signal,
    };
    return new Run(host, key);
  }

  /** Returns as soon as the events are on disk. It never throws. */
  report(events: LoopwatchEvent | LoopwatchEvent[]): void {
    if ("reporter" in this.#context) this.#context.reporter.report(Array.isArray(events) ? events : [events]);
    else this.#notify({ kind: "not_configured", message: `Not reporting. ${messageOf(this.#context.missing)}` });
  }

  /**
   * Keeps a file of at most 10 MiB, and gives the id to name in `evidence` as `{ label, attachment }`. A string is the
   * file's text, in which secrets are masked. It returns as soon as the file is on disk.
   */
  attach(content: Uint8Array | string, name: string): string {
    if ("reporter" in this.#context) return this.#context.reporter.uploader.attach(content, name);
    return attachmentIdOf(Buffer.from(content));
  }

  /** Waits for a request that was filed earlier. Aborting leaves the request pending, and gives null. */
  async wait(id: string, options?: Omit<AskOptions, "onPending">): Promise<Answer | null> {
    return collect(this.#connected(), id, options);
  }

  /** Tries to send what has been reported, within `timeoutMs`. It never throws. */
  async flush({
    timeoutMs = flushMs(FLUSH_MS),
    signal,
  }: {
    timeoutMs?: number;
    signal?: AbortSignal;
  } = {}): Promise<Flushed> {
    const context = this.#context;
    if (!("reporter" in context)) return { kind: "not_configured" };
    const delivery = await withTimeout(timeoutMs, signal, async (limit) => {
      const events = await context.reporter.flush(limit);
      return events.kind === "sent" ? context.reporter.uploader.flush(limit) : events;
    });
    return delivery.kind === "unreachable" ? { ...delivery, kind: "away" } : delivery;
  }

  /** Ends heartbeats and listening, flushes, and leaves nothing that keeps the process alive. */
  async close(options?: { timeoutMs?: number }): Promise<Flushed> {
    this.#closing.abort();
    const flushed = await this.flush(options);
    if ("reporter" in this.#context) await this.#context.reporter.close();
    return flushed;
  }

  #connected(): ClientContext {
    if ("missing" in this.#context) throw this.#context.missing;
    return this.#context;
  }

  #onReply(reply: IngestReply): void {
    if (this.#urls.size > MAX_URLS) this.#urls.clear();
    for (const { key, url } of reply.runs) this.#urls.set(key, url);
    for (const message of reply.warnings) this.#notify({ kind: "warning", message });
  }
}
