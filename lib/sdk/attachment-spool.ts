import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rm, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attachmentIdOf, isAttachmentId } from "../core/attachments/content";
import { maskAttachment } from "../core/attachments/mask";
import { LIMITS } from "../protocol/limits";
import { head } from "../text/format";
import { maskSecrets } from "../text/secrets";
import { cleanText } from "../values/json";
import { LoopwatchError } from "./errors";
import { syncFiles, tryInFolder } from "./spool-upkeep";

const MIB = 1024 * 1024;
const CAP_MIB = { disk: 512, memory: 64 };
const ABANDONED_AFTER_MS = 60_000;

export interface WaitingFile {
  name: string;
  bytes: Buffer;
}

/**
 * Attachments that the server has not confirmed. Each is a file named by its id, with a line `{"name": …}` before its
 * bytes. The folder is beside the events' own, so a client that knows only events never sees it.
 */
export class AttachmentSpool {
  readonly folder: string | null;
  /** Those that could not be written. */
  readonly #inMemory = new Map<string, WaitingFile>();
  readonly #unsynced = new Set<string>();
  readonly #unusable = new Set<string>();

  constructor(
    eventsFolder: string | null,
    private readonly onFault: (error: unknown) => void = () => {},
  ) {
    this.folder = eventsFolder && `${eventsFolder}.attachments`;
  }

  get durable(): boolean {
    return this.#inMemory.size === 0;
  }

  /** Quicker than `list`, for every call of a hook. */
  get hasWaiting(): boolean {
    const onDisk = this.#tryDisk((folder) => readdirSync(folder)) ?? [];
    return !this.durable || onDisk.some((id) => isAttachmentId(id) && !this.#unusable.has(id));
  }

  /** Masks a text, keeps the file, and gives its id. One that cannot be kept is a fault, and shows as missing. */
  add(content: Uint8Array | string, givenName: string): string {
    const given = Buffer.from(content);
    const bytes = given.length > LIMITS.attachmentBytes ? given : maskAttachment(given);
    const [id, name] = [attachmentIdOf(bytes), head(maskSecrets(cleanText(givenName)), LIMITS.nameChars)];
    if (bytes.length > LIMITS.attachmentBytes) this.#drop(`${name} was not attached, because it is over 10 MiB.`);
    else if (!this.#write(id, { name, bytes })) this.#keepInMemory(id, { name, bytes });
    return id;
  }

  /** What waits, smallest first, so that a diff never waits for a video. */
  list(): { id: string; size: number }[] {
    const inMemory = [...this.#inMemory].map(([id, { bytes }]) => ({ id, size: bytes.length }));
    const onDisk = this.#onDisk().filter(({ id }) => isAttachmentId(id) && !this.#unusable.has(id));
    return [...inMemory, ...onDisk].sort((a, b) => a.size - b.size);
  }

  /** Null if it is gone, or was damaged, as by a power cut. */
  read(id: string): WaitingFile | null {
    const kept = this.#inMemory.get(id) ?? this.#tryDisk((folder) => parse(readFileSync(join(folder, id))));
    if (kept && attachmentIdOf(kept.bytes) === id) return kept;
    this.remove(id);
    return null;
  }

  remove(id: string): void {
    this.#inMemory.delete(id);
    this.#unsynced.delete(id);
    // Otherwise a file that cannot be deleted would be sent for ever.
    if (this.#tryDisk((folder) => rmSync(join(folder, id), { force: true })) === null && this.folder)
      this.#unusable.add(id);
  }

  /** Makes what this process added outlast a power cut. */
  async sync(): Promise<void> {
    const ids = [...this.#unsynced];
    this.#unsynced.clear();
    if (this.folder && ids.length > 0) await syncFiles(this.folder, ids).catch(this.onFault);
  }

  #write(id: string, { name, bytes }: WaitingFile): boolean {
    if (!this.folder) return false;
    const draft = join(this.folder, `${randomUUID()}.draft`);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([Buffer.from(`${JSON.stringify({ name })}\n`), bytes]), { mode: 0o600 });
      renameSync(draft, join(this.folder, id));
    } catch (error) {
      rm(draft, () => {});
      this.onFault(error);
      return false;
    }
    this.#unsynced.add(id);
    this.#trim();
    return true;
  }

  #keepInMemory(id: string, file: WaitingFile): void {
    const held = [...this.#inMemory.values()].reduce((sum, { bytes }) => sum + bytes.length, file.bytes.length);
    if (held <= CAP_MIB.memory * MIB) this.#inMemory.set(id, file);
    else this.#drop(`${file.name} was not attached, because ${CAP_MIB.memory} MiB are waiting in memory already.`);
  }

  /** Deletes the drafts of killed writers and, past the cap, the largest files. */
  #trim(): void {
    let held = 0;
    for (const { id, size, mtimeMs } of this.#onDisk().sort((a, b) => a.size - b.size)) {
      if (id.endsWith(".draft")) {
        if (Date.now() - mtimeMs > ABANDONED_AFTER_MS) this.remove(id);
        continue;
      }
      held += size;
      if (held <= CAP_MIB.disk * MIB) continue;
      this.remove(id);
      this.#drop(`Over ${CAP_MIB.disk} MiB of attachments wait in ${this.folder}, so the largest were dropped.`);
    }
  }

  #onDisk(): { id: string; size: number; mtimeMs: number }[] {
    return (this.#tryDisk((folder) => readdirSync(folder)) ?? []).flatMap((id) => {
      const stat = this.#tryDisk((folder) => statSync(join(folder, id)));
      return stat ? [{ id, size: stat.size, mtimeMs: stat.mtimeMs }] : [];
    });
  }

  #drop(message: string): void {
    this.onFault(new LoopwatchError("attachment_dropped", message));
  }

  #tryDisk<T>(work: (folder: string) => T): T | null {
    return tryInFolder(this.folder, work, this.onFault);
  }
}

function parse(file: Buffer): WaitingFile {
  const end = file.indexOf("\n");
  return { name: String(JSON.parse(file.toString("utf8", 0, end)).name), bytes: file.subarray(end + 1) };
}
