import { parseObject } from "../values/json";
import { senderTime } from "./clock";
import type { Spool } from "./spool";
import { stamp } from "./stamp";

/** So little goes in one call on any link, and so keeps its order. */
const SHORT_BYTES = 32_000;
/** A larger file is one huge event, which would hold up the receipts behind it. */
const HUGE_BYTES = 256_000;

/** Tells the files that go at once from the backlog, which drains beside them. The server orders events by their time. */
export class SendOrder {
  readonly #new = new Set<string>();
  /** The runs that were last told of a backlog, and the file that will tell them of its end. */
  #announced: { runs: Set<string>; end: string | undefined } | undefined;
  #backlogNumber = 0;

  constructor(private readonly spool: Spool) {}

  markNew(names: string[]): void {
    for (const name of names) this.#new.add(name);
  }

  /** Leaves only the latest few files new. Without this after a failure, an outage would put hours of events before the next one. */
  keepLatest(): void {
    let bytes = 0;
    for (const name of [...this.#new].reverse()) {
      bytes += this.spool.sizeOf(name);
      if (bytes > SHORT_BYTES) this.#new.delete(name);
    }
  }

  /**
   * Like `split`, for sending. A run whose events overtake a backlog gets one heartbeat ahead of them and one behind the
   * backlog. Between the two it is not verified, since the backlog may hold its edits or failures.
   */
  prepare(): ReturnType<SendOrder["split"]> {
    const split = this.split();
    const { first, backlog } = split;
    const [oldest] = backlog;
    if (oldest === undefined) return split;
    const runs = new Set(first.flatMap((name) => (name > oldest ? liveRunsIn(this.spool.read(name) ?? []) : [])));
    const told = this.#announced?.end === backlog.at(-1) ? this.#announced?.runs : undefined;
    if ([...runs].every((run) => told?.has(run))) return split;
    for (const run of told ?? []) runs.add(run);
    this.#backlogNumber = Math.max(this.#backlogNumber + 1, senderTime());
    const addHeartbeats = (fields: object) =>
      this.spool.add([...runs].map((run) => JSON.stringify(stamp<object>({ run, type: "heartbeat", ...fields }))));
    const start = addHeartbeats({ backlog: this.#backlogNumber });
    const end = addHeartbeats({ backlogSent: this.#backlogNumber });
    this.markNew(start);
    this.#announced = { runs, end: end.at(-1) };
    return { ...split, first: [...start, ...first], backlog: [...backlog, ...end] };
  }

  /** What waits, oldest first. `isShort`: it is so little that all of it goes first. */
  split(): { first: string[]; backlog: string[]; isShort: boolean } {
    const waiting = this.spool.list();
    const stillWaiting = new Set(waiting);
    for (const name of this.#new) if (!stillWaiting.has(name)) this.#new.delete(name);
    if (this.#isShort(waiting)) return { first: waiting, backlog: [], isShort: true };
    const first: string[] = [];
    const backlog: string[] = [];
    for (const name of waiting) {
      if (this.#new.has(name) && !this.#mayOvertake(name, backlog)) this.#new.delete(name);
      (this.#new.has(name) ? first : backlog).push(name);
    }
    return { first, backlog, isShort: false };
  }

  #isShort(names: string[]): boolean {
    let bytes = 0;
    return names.every((name) => {
      bytes += this.spool.sizeOf(name);
      return bytes <= SHORT_BYTES;
    });
  }

  /** Whether some events wait behind the new ones, so that the server's view of a run may be out of date. */
  get hasBacklog(): boolean {
    return this.split().backlog.length > 0;
  }

  #mayOvertake(name: string, older: string[]): boolean {
    if (this.spool.sizeOf(name) > HUGE_BYTES) return false;
    return older.length === 0 || !this.spool.read(name)?.some(waitsForOlder);
  }
}

/** What can make a run verified waits for all older events, since its edits and failures, or a child's, may be among them. */
function waitsForOlder(line: string): boolean {
  const event = /run\.finished|verdict|backlogSent/.test(line) ? parseObject(line) : null;
  if (event?.type === "run.finished") return !["failed", "gave_up", "cancelled"].includes(String(event.outcome));
  return event?.type === "verdict" ? event.ok !== false : event?.backlogSent !== undefined;
}

/** Leaves out an import or a trace, which a heartbeat would turn into a live run. */
function liveRunsIn(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const { run, source = "live", backlog } = parseObject(line) ?? {};
    return typeof run === "string" && source === "live" && backlog === undefined ? [run] : [];
  });
}
