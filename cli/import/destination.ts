import type { IngestReply } from "@/lib/protocol/events";
import type { List } from "@/lib/protocol/fields";
import type { Run } from "@/lib/protocol/runs";
import type { WaitingFile } from "@/lib/sdk/attachment-spool";
import type { Connection } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";
import { retry, withTimeout } from "@/lib/sdk/retry";
import { type Call, type Reply, refusalError, send } from "@/lib/sdk/transport";
import { postAttachment } from "@/lib/sdk/upload";

/** A server that has answered may be restarting. One that never has is more likely not running. */
const RETRY_FOR_MS = { first: 4000, later: 120_000 };
const REPLY_MS = 90_000;
const BATCH = { events: 1000, chars: 2_000_000 };

/** Sends events to the server without the spool: the files stay on disk, and importing them again resumes. */
export class Destination {
  readonly counts = { accepted: 0, duplicates: 0 };
  readonly runs = new Map<string, IngestReply["runs"][number]>();
  private lines: string[] = [];
  private chars = 0;
  private rejected: string[] = [];
  private answered = false;

  constructor(
    private readonly connection: Connection,
    private readonly warn: (line: string) => void,
  ) {}

  async findRun(key: string): Promise<Run | undefined> {
    const path = `/api/v1/runs?${new URLSearchParams({ key })}`;
    const reply = await this.call<List<Run>>({ method: "GET", path, expect: "items" });
    if (reply.kind === "refused") throw refusalError(this.connection, reply);
    const [run] = reply.body.items;
    if (run) this.runs.set(run.key, { key: run.key, id: run.id, url: run.url });
    return run;
  }

  async add(line: string): Promise<void> {
    if (this.lines.length === BATCH.events || this.chars + line.length > BATCH.chars) await this.sendBatch();
    this.lines.push(line);
    this.chars += line.length;
  }

  /** Gives the server's reason if it refuses the file. */
  async attach(file: WaitingFile): Promise<string | null> {
    const reply = await this.withRetries(() => postAttachment(this.connection, file));
    return reply.kind === "refused" ? reply.detail : null;
  }

  /** Sends what is waiting, and gives the cause for each event that was rejected since the last flush. */
  async flush(): Promise<string[]> {
    await this.sendBatch();
    return this.rejected.splice(0);
  }

  private async sendBatch(): Promise<void> {
    this.chars = 0;
    if (this.lines.length > 0) await this.post(this.lines.splice(0));
  }

  private async post(lines: string[]): Promise<void> {
    const call = { path: "/api/v1/events", body: lines.join("\n"), expect: "accepted", timeoutMs: REPLY_MS };
    const reply = await this.call<IngestReply>({ method: "POST", ...call });
    if (reply.kind === "refused" && reply.status === 413) {
      // A proxy in between may take less than the server does.
      if (lines.length === 1)
        return void this.rejected.push("It is too large for the server, or for a proxy before it.");
      await this.post(lines.slice(0, lines.length >> 1));
      return this.post(lines.slice(lines.length >> 1));
    }
    if (reply.kind === "refused" && !Array.isArray(reply.body.rejected)) throw refusalError(this.connection, reply);
    const { accepted, duplicates, rejected, runs } = reply.body as IngestReply;
    this.counts.accepted += accepted;
    this.counts.duplicates += duplicates;
    for (const { error } of rejected) this.rejected.push(error);
    for (const run of runs) this.runs.set(run.key, run);
  }

  private call<T>(call: Call) {
    return this.withRetries(() => send<T>(this.connection, call));
  }

  private async withRetries<T>(attempt: () => Promise<Reply<T>>) {
    const { url } = this.connection;
    const onUnreachable = () => this.answered && this.warn(`${url} is not taking events. Trying again.`);
    const reply = await withTimeout(this.answered ? RETRY_FOR_MS.later : RETRY_FOR_MS.first, undefined, (signal) =>
      retry(attempt, { signal, onUnreachable }),
    );
    if (reply.kind === "unreachable") {
      const advice = "Run the same command again when it is up: nothing will be imported twice.";
      throw new LoopwatchError("away", `Cannot reach ${url} (${reply.reason}). ${advice}`);
    }
    this.answered = true;
    return reply;
  }
}
