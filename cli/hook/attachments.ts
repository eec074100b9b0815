import { takeImages } from "@/lib/core/attachments/inline-images";
import { AttachmentSpool } from "@/lib/sdk/attachment-spool";
import type { Connection } from "@/lib/sdk/config";
import { spoolFolder } from "@/lib/sdk/spool";
import { upload } from "@/lib/sdk/upload";
import { QUICK_MS } from "./deadlines";

/** In all. `beside` holds up nothing on any link. `after` is tried only on a link that has just been quick. */
const BYTES = { beside: 32_000, after: 2_000_000 };

/** A hook's attachments. It sends its own if that costs little time, and leaves all others to the drainer. */
export class HookAttachments {
  readonly #spool: AttachmentSpool;
  readonly #own = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.#spool = new AttachmentSpool(spoolFolder(connection), onFault);
  }

  add(content: Uint8Array | string, name: string): string {
    const id = this.#spool.add(content, name);
    this.#own.add(id);
    return id;
  }

  /** The event with its images as attachments. With `LOOPWATCH_DIFFS=0` no content leaves the machine, so they are left out. */
  withoutImages<T extends object>(given: T): T {
    const { event, images } = takeImages(given);
    if (images.length > 0 && process.env.LOOPWATCH_DIFFS === "0") return { ...event, evidence: undefined };
    for (const { bytes, name } of images) this.add(bytes, name);
    return event;
  }

  get areLeft(): boolean {
    return this.#spool.hasWaiting;
  }

  /** Runs `sendEvents`, with the new attachments beside or after it. */
  async sendWith<T extends { kind: string }>(signal: AbortSignal, sendEvents: () => Promise<T>): Promise<T> {
    if (this.#own.size === 0) return sendEvents();
    const began = process.uptime();
    const [result] = await Promise.all([sendEvents(), this.#send(BYTES.beside, signal)]);
    const wasQuick = ["sent", "ok"].includes(result.kind) && (process.uptime() - began) * 1000 < QUICK_MS / 3;
    if (wasQuick) await this.#send(BYTES.after, signal);
    this.#own.clear();
    await this.#spool.sync();
    return result;
  }

  async #send(room: number, signal: AbortSignal): Promise<void> {
    const ids: string[] = [];
    let bytes = 0;
    for (const { id, size } of this.#spool.list().filter((waiting) => this.#own.has(waiting.id))) {
      bytes += size;
      if (bytes <= room) ids.push(id);
    }
    const onDropped = (message: string) => this.onFault(new Error(message));
    await upload(this.connection, this.#spool, { ids, signal, onDropped });
  }
}
