import { hostname } from "node:os";
import type { Directive } from "@/lib/protocol/directives";
import type { Standing } from "@/lib/protocol/hosts";
import { maskSecrets } from "@/lib/protocol/secrets";
import { head, tail } from "@/lib/protocol/text";
import type { Connection } from "@/lib/sdk/config";
import { deliver } from "@/lib/sdk/deliver";
import type { RunEvent } from "@/lib/sdk/event";
import { within } from "@/lib/sdk/retry";
import { Spool, spoolFolder } from "@/lib/sdk/spool";
import { stamp } from "@/lib/sdk/stamp";
import { type Call, type Reply, send } from "@/lib/sdk/transport";
import { QUICK_MS } from "./deadlines";

/** Types that the server stores and shows without acting on them. */
type Remark = {
  type: "api.failed" | "context.grew" | "context.compacted" | "run.sent_back";
  id?: string;
  text: string;
  [field: string]: unknown;
};
export type HookEvent = RunEvent | Remark;

const KEPT_CHARS = 16_000;

/** Payloads hold whole files, and secrets should reach neither the spool nor the wire. */
function tidy(field: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const extra = value.length - 2 * KEPT_CHARS;
  if (extra <= 0) return maskSecrets(value, field);
  // Masked with a margin, so that a secret that lies across the cut is still recognised.
  const [start, end] = [head(value, 2 * KEPT_CHARS), tail(value, 2 * KEPT_CHARS)].map((part) => maskSecrets(part));
  return `${head(start ?? "", KEPT_CHARS)}\n[… ${extra} characters cut …]\n${tail(end ?? "", KEPT_CHARS)}`;
}

/** One run's line to the server. */
export class Link {
  readonly #spool: Spool;
  #lines: string[] = [];
  #lastFailedAt = Number.NEGATIVE_INFINITY;

  constructor(
    readonly connection: Connection,
    readonly run: string,
    onFault: (error: unknown) => void,
  ) {
    this.#spool = new Spool(spoolFolder(connection), onFault);
  }

  report(...events: HookEvent[]): void {
    for (const event of events) this.#lines.push(JSON.stringify({ ...stamp(event), run: this.run }, tidy));
  }

  /** Reports for another run, which go out with this one's. */
  forRun(run: string): Link {
    const other = new Link(this.connection, run, () => {});
    other.#lines = this.#lines;
    return other;
  }

  /** Puts what was reported on disk, where it outlives this process. */
  save(): void {
    this.#spool.add(this.#lines.splice(0));
  }

  get hasNews(): boolean {
    return this.#lines.length > 0;
  }

  /** Sends what waits, and gives the run's directives. With a signal it waits as long as that allows. */
  async flush(signal?: AbortSignal): Promise<Directive[]> {
    this.save();
    let directives: Directive[] = [];
    const onReply = (reply: { runs: { key: string }[]; directives: Directive[] }) => {
      if (reply.runs.some(({ key }) => key === this.run))
        directives = reply.directives.filter(({ run }) => run === this.run);
    };
    const attempt = (limit: AbortSignal) => deliver(this.connection, this.#spool, { signal: limit, onReply });
    await (signal ? attempt(signal) : this.#quickly(attempt));
    return directives;
  }

  /** One short try. */
  call<T>(call: Call): Promise<Reply<T>> {
    return this.#quickly((signal) => send<T>(this.connection, { ...call, signal }));
  }

  /** How the host and the run stand, as soon as the host is not away or after `wait` seconds. */
  standing(signal?: AbortSignal, wait = 0): Promise<Reply<Standing>> {
    const query = new URLSearchParams({ name: hostname(), run: this.run, wait: String(wait) });
    const call = {
      method: "GET",
      path: `/api/v1/host?${query}`,
      expect: "away",
      timeoutMs: wait * 1000 + 15_000,
    } as const;
    return signal ? send(this.connection, { ...call, signal }) : this.call(call);
  }

  async sawTyping(): Promise<void> {
    await this.call({ method: "POST", path: "/api/v1/host", body: JSON.stringify({ name: hostname(), typed: true }) });
  }

  /** A server that has just failed is not tried again, or each call would add its own wait. */
  async #quickly<T extends { kind: string }>(attempt: (signal: AbortSignal) => Promise<T>) {
    if (Date.now() - this.#lastFailedAt < QUICK_MS) return { kind: "away", reason: "no reply in time" } as const;
    const result = await within(QUICK_MS, undefined, attempt);
    if (result.kind === "away") this.#lastFailedAt = Date.now();
    return result;
  }
}
