import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { IngestReply } from "../protocol/events";
import type { Answer } from "./answer";
import { type AskOptions, collect, type Link } from "./ask";
import { type Connection, findConnection } from "./config";
import type { Delivery } from "./deliver";
import { messageOf } from "./errors";
import type { LoopwatchEvent } from "./event";
import { type Notify, printNotice, withoutRepeats } from "./notice";
import { Reporter } from "./reporter";
import { within } from "./retry";
import { Run } from "./run";
import { spoolFolder } from "./spool";

export interface LoopwatchOptions extends Partial<Connection> {
  /** False keeps unsent events in memory only, for a process with no disk of its own. */
  spool?: boolean;
  /** Hears of outages, refusals and rejected events. By default they are printed on standard error. */
  onNotice?: Notify;
}

export type Flushed = Delivery | { kind: "not_configured" };

const FLUSH_MS = 5000;
const MOST_URLS = 1000;

/** A client of one server. Without one it still works: reporting says so once and does nothing, and asking throws. */
export class Loopwatch {
  readonly #link: Link | { missing: unknown };
  readonly #notify: Notify;
  readonly #urls = new Map<string, string>();
  readonly #closing = new AbortController();

  constructor(options: LoopwatchOptions = {}) {
    const notify = withoutRepeats(options.onNotice ?? printNotice);
    this.#notify = notify;
    // Every live run listens for the client's end.
    setMaxListeners(0, this.#closing.signal);
    try {
      const connection = findConnection(options);
      const folder = options.spool === false ? null : spoolFolder(connection);
      const reporter = new Reporter(connection, folder, notify, (reply) => this.#heard(reply));
      this.#link = { connection, reporter, notify };
    } catch (missing) {
      this.#link = { missing };
    }
  }

  get configured(): boolean {
    return "connection" in this.#link;
  }

  /** Whether every event that is still unsent is on disk. */
  get durable(): boolean {
    return "reporter" in this.#link && this.#link.reporter.spool.durable;
  }

  /** The run with this key. It exists on the server from its first event. */
  run(key: string = process.env.LOOPWATCH_RUN || randomUUID()): Run {
    const host = {
      report: (event: LoopwatchEvent) => this.report(event),
      link: () => this.#connected(),
      urlOf: (run: string) => this.#urls.get(run),
      configured: this.configured,
      closed: this.#closing.signal,
    };
    return new Run(host, key);
  }

  /** Returns as soon as the events are on disk. It never throws. */
  report(events: LoopwatchEvent | LoopwatchEvent[]): void {
    if ("reporter" in this.#link) this.#link.reporter.report(Array.isArray(events) ? events : [events]);
    else this.#notify({ kind: "not_configured", message: `Not reporting. ${messageOf(this.#link.missing)}` });
  }

  /** Waits for a request that was filed earlier. Aborting leaves the request pending, and gives null. */
  async wait(id: string, options?: Omit<AskOptions, "onPending">): Promise<Answer | null> {
    return collect(this.#connected(), id, options);
  }

  /** Tries to send what has been reported, within `timeoutMs`. It never throws. */
  async flush({ timeoutMs = FLUSH_MS, signal }: { timeoutMs?: number; signal?: AbortSignal } = {}): Promise<Flushed> {
    const link = this.#link;
    if (!("reporter" in link)) return { kind: "not_configured" };
    return within(timeoutMs, signal, (limit) => link.reporter.flush(limit));
  }

  /** Ends heartbeats and listening, flushes, and leaves nothing that keeps the process alive. */
  async close(options?: { timeoutMs?: number }): Promise<Flushed> {
    this.#closing.abort();
    const flushed = await this.flush(options);
    if ("reporter" in this.#link) await this.#link.reporter.close();
    return flushed;
  }

  #connected(): Link {
    if ("missing" in this.#link) throw this.#link.missing;
    return this.#link;
  }

  #heard(reply: IngestReply): void {
    if (this.#urls.size > MOST_URLS) this.#urls.clear();
    for (const { key, url } of reply.runs) this.#urls.set(key, url);
    for (const message of reply.warnings) this.#notify({ kind: "warning", message });
  }
}
