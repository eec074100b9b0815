import { randomUUID } from "node:crypto";
import type { Directive } from "../protocol/directives";
import type { Outcome } from "../protocol/events";
import type { AgentRequest, RequestInput } from "../protocol/requests";
import type { Answer } from "./answer";
import { type AskOptions, ask, fileRequest, type Link } from "./ask";
import { Controls } from "./controls";
import { watchDirectives } from "./directives";
import { messageOf } from "./errors";
import type { LoopwatchEvent, RunDetails, RunEvent } from "./event";
import { withdrawRequest } from "./requests";

export type Ask = Omit<RequestInput, "run">;

/** What a run needs from its client. */
export interface RunHost {
  report(event: LoopwatchEvent): void;
  /** Throws when no server is configured. */
  link(): Link;
  urlOf(key: string): string | undefined;
  readonly configured: boolean;
  readonly closed: AbortSignal;
}

const HEARTBEAT_MS = 30_000;

/** One agent conversation or one loop. No method that reports ever throws or waits for the server. */
export class Run {
  #cleanups: (() => void)[] = [];

  constructor(
    private readonly host: RunHost,
    readonly key: string,
  ) {}

  /** The run's page, once the server has confirmed one of its events. */
  get url(): string | undefined {
    return this.host.urlOf(this.key);
  }

  report(event: RunEvent): void {
    this.host.report({ ...event, run: this.key });
  }

  start(details: RunDetails = {}): this {
    const unattended = process.env.LOOPWATCH_UNATTENDED === "1" || undefined;
    this.report({ unattended, ...details, type: "run.started" });
    return this;
  }

  /** Reports `work` as a tool call, and passes on what it returns or throws. */
  async tool<T>(tool: string, input: unknown, work: () => T | Promise<T>): Promise<T> {
    const call = { call: randomUUID(), tool, input };
    const began = performance.now();
    const finished = (ok: boolean, output: unknown) =>
      this.report({ type: "tool.finished", ...call, ok, output, durationMs: Math.round(performance.now() - began) });
    this.report({ type: "tool.started", ...call });
    try {
      const output = await work();
      finished(true, output);
      return output;
    } catch (error) {
      finished(false, messageOf(error));
      throw error;
    }
  }

  /** Confirms that a decision or directive arrived, and says whether it was applied. */
  receipt(of: string, outcome: { applied?: boolean; unsupported?: boolean; note?: string } = {}): void {
    this.report({ type: "receipt", of, ...outcome });
  }

  /** Asks a person, and waits. Throws a LoopwatchError if the server refuses or none is configured. */
  async ask(request: Ask, options?: AskOptions): Promise<Answer> {
    return ask(this.host.link(), { ...request, run: this.key }, options);
  }

  /** Asks without waiting for the decision. Null if the signal aborted, or it expired, before the server had it. */
  async request(request: Ask, options: { signal?: AbortSignal } = {}): Promise<AgentRequest | null> {
    return fileRequest(this.host.link(), { ...request, run: this.key }, options.signal);
  }

  /** Takes a request back, unless it has closed. Gives it as it ended, or null if the server could not be told. */
  async withdraw(id: string): Promise<AgentRequest | null> {
    return withdrawRequest(this.host.link().connection, id);
  }

  /** Sends heartbeats until the run finishes, so that long quiet work is not taken for a dead agent. */
  keepAlive(everyMs = HEARTBEAT_MS): () => void {
    const timer = setInterval(() => this.report({ type: "heartbeat" }), everyMs).unref();
    return this.#untilFinished(() => clearInterval(timer));
  }

  /** Calls `handle` once for each directive until the run finishes. The handler sends the receipt. */
  onDirective(handle: (directive: Directive) => void): () => void {
    if (!this.host.configured) return () => {};
    const { connection, notify } = this.host.link();
    const listening = new AbortController();
    const listen = async () => {
      for await (const directive of watchDirectives(connection, this.key, listening.signal)) {
        try {
          handle(directive);
        } catch (error) {
          this.receipt(directive.id, { applied: false, note: messageOf(error) });
        }
      }
    };
    listen().catch((error: unknown) => {
      notify({ kind: "refused", message: `This run can no longer be steered or stopped. ${messageOf(error)}` });
    });
    return this.#untilFinished(() => listening.abort());
  }

  /** Listens for directives until the run finishes, for an agent that works in steps. */
  controls(): Controls {
    const controls = new Controls((id, outcome) => this.receipt(id, outcome));
    this.onDirective((directive) => controls.accept(directive));
    this.#untilFinished(() => controls.close());
    return controls;
  }

  finish(outcome: Outcome, summary?: string): void {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    this.report({ type: "run.finished", outcome, summary });
  }

  #untilFinished(end: () => void): () => void {
    const cleanup = () => {
      this.host.closed.removeEventListener("abort", cleanup);
      end();
    };
    this.host.closed.addEventListener("abort", cleanup);
    this.#cleanups.push(cleanup);
    return cleanup;
  }
}
