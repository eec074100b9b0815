import type { Directive } from "@/lib/protocol/directives";
import type { IngestReply } from "@/lib/protocol/events";
import type { Standing } from "@/lib/protocol/hosts";
import { SendOrder } from "@/lib/sdk/backlog";
import type { Connection } from "@/lib/sdk/config";
import { deliver } from "@/lib/sdk/deliver";
import { fetchDirectives } from "@/lib/sdk/directives";
import { Spool, spoolFolder } from "@/lib/sdk/spool";
import { stamp } from "@/lib/sdk/stamp";
import { type Call, type Reply, send } from "@/lib/sdk/transport";
import { head, tail } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import type { JsonObject } from "@/lib/values/json";
import { maskJson } from "@/lib/values/mask-json";
import { machineName } from "../machine/name";
import { HookAttachments } from "./attachments";
import { QUICK_MS } from "./deadlines";
import { startDrainer } from "./drainer/start";
import type { ReportedEvent } from "./state/engine";

const KEPT_CHARS = 16_000;
const DRAINER_START_MS = 100;

/** Payloads hold whole files, and secrets should reach neither the spool nor the wire. */
function maskAndCut(value: string, field: string): string {
  const extra = value.length - 2 * KEPT_CHARS;
  if (extra <= 0) return maskSecrets(value, field);
  // Masked with a margin, so that a secret that lies across the cut is still recognised.
  const [start, end] = [head(value, 2 * KEPT_CHARS), tail(value, 2 * KEPT_CHARS)].map((part) => maskSecrets(part));
  return `${head(start ?? "", KEPT_CHARS)}\n[… ${extra} characters cut …]\n${tail(end ?? "", KEPT_CHARS)}`;
}

/** Ids and counts hold no secret but look like one, and judging them would compile the largest patterns at every call. */
function masked(event: ReportedEvent): object {
  if (event.type === "usage") return { ...event, model: maskJson(event.model, maskAndCut) };
  const { call, batch, ...rest }: JsonObject = event;
  return { ...maskJson(rest, maskAndCut), call, batch };
}

/** The hook's client of the server, for one run. */
export class RunClient {
  readonly #spool: Spool;
  readonly #order: SendOrder;
  readonly #attachments: HookAttachments;
  readonly #lines: string[] = [];
  readonly #sending = new Set<Promise<unknown>>();
  #lastFailedAt = Number.NEGATIVE_INFINITY;
  /** How the last call failed, if it did so at once. */
  #failure: "refused" | "down" | null = null;
  /** A turn or a run has ended, so no later hook may come to send what is left. */
  #hasEnded = false;
  #drainerStartedAt = Number.NEGATIVE_INFINITY;

  constructor(
    readonly connection: Connection,
    readonly run: string,
    onFault: (error: unknown) => void,
  ) {
    this.#spool = new Spool(spoolFolder(connection), onFault);
    this.#order = new SendOrder(this.#spool);
    this.#attachments = new HookAttachments(connection, onFault);
  }

  /** Buffers an event, of this run unless another is named. */
  report(event: ReportedEvent, run = this.run): void {
    this.#hasEnded ||= event.type === "run.idle" || event.type === "run.finished";
    this.#lines.push(JSON.stringify({ ...stamp(masked(this.#attachments.withoutImages(event))), run }));
  }

  /** Keeps a file or a text, masked, and gives its id. It is sent with the next events. */
  attach(content: Uint8Array | string, name: string): string {
    return this.#attachments.add(content, name);
  }

  /** Puts what was reported on disk, where it outlives this process. */
  save(): void {
    this.#order.markNew(this.#spool.add(this.#lines.splice(0)));
  }

  get hasBacklog(): boolean {
    return this.#order.hasBacklog;
  }

  get hasEvents(): boolean {
    return this.#lines.length > 0;
  }

  /** Sends the new events, with a short timeout. What that leaves in the spool goes to the drainer. */
  async flush(): Promise<void> {
    await this.#track(this.#send({ needsDirectives: false }));
  }

  /** The same, and gives the run's directives. Null if the server did not tell them in time. */
  sync(): Promise<Directive[] | null> {
    return this.#track(this.#send({ needsDirectives: true }));
  }

  /** A wait may end while one of its waiters still sends. To exit then would leave those events with no drainer. */
  async finishSending(): Promise<void> {
    await Promise.allSettled(this.#sending);
  }

  /** One attempt, with a short timeout. */
  call<T>(call: Call): Promise<Reply<T>> {
    return this.#withShortTimeout((signal) => send<T>(this.connection, { ...call, signal }));
  }

  /** The status of the host and the run, as soon as the host is not away or after `wait` seconds. */
  hostStatus(signal?: AbortSignal, wait = 0): Promise<Reply<Standing>> {
    const query = new URLSearchParams({ name: machineName(), run: this.run, wait: String(wait) });
    const call = {
      method: "GET",
      path: `/api/v1/host?${query}`,
      expect: "away",
      timeoutMs: wait * 1000 + 15_000,
    } as const;
    return signal ? send(this.connection, { ...call, signal }) : this.call(call);
  }

  async reportTyping(): Promise<void> {
    await this.call({
      method: "POST",
      path: "/api/v1/host",
      body: JSON.stringify({ name: machineName(), typed: true }),
    });
  }

  #track<T>(sending: Promise<T>): Promise<T> {
    this.#sending.add(sending);
    return sending.finally(() => this.#sending.delete(sending));
  }

  async #send({ needsDirectives }: { needsDirectives: boolean }): Promise<Directive[] | null> {
    this.save();
    const { first, backlog, isShort } = this.#order.prepare();
    let directives: Directive[] | null = null;
    let isLeft = true;
    const onReply = (reply: IngestReply) => {
      if (reply.runs.some(({ key }) => key === this.run))
        directives = reply.directives.filter(({ run }) => run === this.run);
    };
    const sendEvents = async (signal: AbortSignal) => {
      const ask = () => fetchDirectives(this.connection, this.run, { signal });
      // Asked for apart, since long events, or the server's work on a backlog, may use up the time.
      const asked = needsDirectives && !isShort ? ask() : null;
      const delivery = await deliver(this.connection, this.#spool, {
        names: first,
        signal,
        onReply,
        plainSocket: true,
      });
      isLeft = delivery.kind !== "sent";
      if (!needsDirectives || directives || delivery.kind === "refused") return delivery;
      const reply = await (asked ?? (isLeft && !signal.aborted ? ask() : null));
      if (reply?.kind !== "ok") return delivery;
      directives = reply.body.items;
      return reply;
    };
    await this.#withShortTimeout((signal) => this.#attachments.sendWith(signal, () => sendEvents(signal)));
    if (isLeft) this.#order.keepLatest();
    if (isLeft || backlog.length > 0 || this.#attachments.areLeft) this.#leaveToDrainer();
    return directives;
  }

  #leaveToDrainer(): void {
    if (this.#failure === "refused" || (this.#failure === "down" && !this.#hasEnded)) return;
    // One that is still starting has not taken its lock, and will find these events too.
    if (Date.now() - this.#drainerStartedAt < DRAINER_START_MS) return;
    this.#drainerStartedAt = Date.now();
    startDrainer(this.connection);
  }

  /** A server that has just failed is not tried again, or each call would add its own wait. */
  async #withShortTimeout<T extends { kind: string; slow?: boolean }>(attempt: (signal: AbortSignal) => Promise<T>) {
    if (Date.now() - this.#lastFailedAt < QUICK_MS) return { kind: "unreachable", reason: "no reply in time" } as const;
    // Not `withTimeout`, which also aborts after a success. A process's first abort takes 3 ms.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), QUICK_MS);
    const result = await attempt(limit.signal).finally(() => clearTimeout(timer));
    if (result.kind === "unreachable") this.#lastFailedAt = Date.now();
    const isDown = result.kind === "unreachable" && !result.slow;
    this.#failure = result.kind === "refused" ? "refused" : isDown ? "down" : null;
    return result;
  }
}
