import { randomUUID } from "node:crypto";
import type { Directive } from "../protocol/directives";
import type { CallFacts, EventOf, ItemState, Outcome } from "../protocol/events";
import type { AgentRequest, RequestInput } from "../protocol/requests";
import type { Review } from "../protocol/reviews";
import type { Answer } from "./answer";
import { type AskOptions, ask, type ClientContext, fileRequest } from "./ask";
import { currentCiJob } from "./ci";
import { Controls } from "./controls";
import { fetchDirectives, watchDirectives } from "./directives";
import { messageOf } from "./errors";
import type { LoopwatchEvent, RunDetails, RunEvent } from "./event";
import { withdrawRequest } from "./requests";
import { retry, withTimeout } from "./retry";
import { waitForReview } from "./review";
import { refusalError } from "./transport";

export type Ask = Omit<RequestInput, "run">;

/** What a run needs from its client. */
export interface RunHost {
  report(event: LoopwatchEvent): void;
  attach(content: Uint8Array | string, name: string): string;
  /** Throws when no server is configured. */
  context(): ClientContext;
  urlOf(key: string): string | undefined;
  readonly configured: boolean;
  readonly closed: AbortSignal;
}

const HEARTBEAT_MS = 30_000;
const LIMITS_WAIT_MS = 30_000;

/** One agent conversation or one loop. No method that reports ever throws or waits for the server. */
export class Run {
  #cleanups: (() => void)[] = [];
  /** An iteration was reported, and the server has not been asked since whether it may run. */
  #newIteration = false;

  constructor(
    private readonly host: RunHost,
    readonly key: string,
  ) {}

  /** The run's page, once the server has confirmed one of its events. */
  get url(): string | undefined {
    return this.host.urlOf(this.key);
  }

  report(event: RunEvent): void {
    if (event.type === "iteration.started") this.#newIteration = true;
    this.host.report({ ...event, run: this.key });
  }

  /** Keeps a file, and gives the id to name in `evidence`. See `Loopwatch.attach`. */
  attach(content: Uint8Array | string, name: string): string {
    return this.host.attach(content, name);
  }

  start(details: RunDetails = {}): this {
    const unattended = process.env.LOOPWATCH_UNATTENDED === "1" || undefined;
    this.report({ unattended, ci: currentCiJob(), ...details, type: "run.started" });
    return this;
  }

  /** Reports `work` as a tool call, and passes on what it returns or throws. */
  async tool<T>(
    tool: string,
    input: unknown,
    work: () => T | Promise<T>,
    facts: Omit<CallFacts, "status"> = {},
  ): Promise<T> {
    const call = { ...facts, call: randomUUID(), tool, input };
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

  /** Reports a step of the plan. A later call for the same `item` changes only what it gives. */
  item(item: string, state: ItemState, details: Pick<EventOf<"item">, "title" | "note" | "evidence"> = {}): void {
    this.report({ ...details, type: "item", item, state });
  }

  /** Confirms that a decision or directive arrived, and says whether it was applied. */
  receipt(of: string, outcome: { applied?: boolean; unsupported?: boolean; note?: string } = {}): void {
    this.report({ type: "receipt", of, ...outcome });
  }

  /** Asks a person, and waits. Throws a LoopwatchError if the server refuses or none is configured. */
  async ask(request: Ask, options?: AskOptions): Promise<Answer> {
    return ask(this.host.context(), { ...request, run: this.key }, options);
  }

  /** Asks without waiting for the decision. Null if the signal aborted, or it expired, before the server had it. */
  async request(request: Ask, options: { signal?: AbortSignal } = {}): Promise<AgentRequest | null> {
    return fileRequest(this.host.context(), { ...request, run: this.key }, options.signal);
  }

  /** Takes a request back, unless it has closed. Gives it as it ended, or null if the server could not be told. */
  async withdraw(id: string): Promise<AgentRequest | null> {
    return withdrawRequest(this.host.context().connection, id);
  }

  /**
   * Waits until the work is accepted or sent back. Report `run.idle` first. The note and comments of a Send back come as
   * a steer. Null if the signal aborted first. Throws if the server refuses or none is configured.
   */
  async review({ signal }: { signal?: AbortSignal } = {}): Promise<Review | null> {
    const { connection, reporter } = this.host.context();
    const waiting = AbortSignal.any([this.host.closed, ...(signal ? [signal] : [])]);
    const flushed = await retry(() => reporter.flush(waiting), { signal: waiting });
    if (flushed.kind === "refused") throw refusalError(connection, flushed);
    return flushed.kind === "sent" ? waitForReview(connection, this.key, { signal: waiting }) : null;
  }

  /** Sends heartbeats until the run finishes, so that long quiet work is not taken for a dead agent. */
  keepAlive(everyMs = HEARTBEAT_MS): () => void {
    const timer = setInterval(() => this.report({ type: "heartbeat" }), everyMs).unref();
    return this.#untilFinished(() => clearInterval(timer));
  }

  /** Calls `handle` once for each directive until the run finishes. The handler sends the receipt. */
  onDirective(handle: (directive: Directive) => void): () => void {
    if (!this.host.configured) return () => {};
    const { connection, notify } = this.host.context();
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
    const controls: Controls = new Controls(
      (id, outcome) => this.receipt(id, outcome),
      (signal) => (this.#newIteration && this.host.configured ? this.#awaitLimits(controls, signal) : undefined),
    );
    this.onDirective((directive) => controls.accept(directive));
    this.#untilFinished(() => controls.close());
    return controls;
  }

  finish(outcome: Outcome, summary?: string): void {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    this.report({ type: "run.finished", outcome, summary });
  }

  /** The server pauses a run when it hears of one iteration too many. If it cannot be reached, the agent works on. */
  async #awaitLimits(controls: Controls, signal: AbortSignal): Promise<void> {
    this.#newIteration = false;
    const { connection, reporter } = this.host.context();
    const flushed = await withTimeout(LIMITS_WAIT_MS, signal, (limit) => reporter.flush(limit));
    if (flushed.kind !== "sent") return;
    const reply = await fetchDirectives(connection, this.key, { signal, timeoutMs: LIMITS_WAIT_MS });
    if (reply.kind === "ok") for (const directive of reply.body.items) controls.accept(directive);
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
