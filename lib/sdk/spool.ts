import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rm,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { sha256 } from "../text/hash";
import type { Connection } from "./config";
import { codeOf, LoopwatchError } from "./errors";
import { rotate, syncFiles, trimFolder, tryInFolder } from "./spool-upkeep";
import { stateFolder } from "./state-folder";

/** A file is deleted only when all of it has been sent, so one that is short keeps what a brief process got through. */
const FILE_BYTES = 64_000;
const ABANDONED_AFTER_MS = 60_000;
const MAX_BYTES_IN_MEMORY = 64 * 1024 * 1024;
const WRITER = randomUUID().slice(0, 8);
let lastTime = 0;
let written = 0;

/** A folder for each server and token, so that events reach only the project that they were meant for. */
export function spoolFolder({ url, token }: Connection): string {
  const owner = sha256(`${url}\n${token}`).slice(0, 24);
  return join(stateFolder(), "spool", owner);
}

/**
 * Events that the server has not confirmed, in JSON Lines files that never change and whose names sort by age.
 * There is no lock to go stale: any process may send any file, since the server ignores a repeated event.
 */
export class Spool {
  /** This process's own files. It sends them even if another process already has, and so gets the server's reply. */
  readonly #inMemory = new Map<string, { lines: string[]; bytes: number; onDisk: boolean }>();
  readonly #unsynced = new Set<string>();
  #bytesInMemory = 0;
  readonly #unusable = new Set<string>();

  /** With no folder, events are kept in memory only. */
  constructor(
    readonly folder: string | null,
    private readonly onFault: (error: unknown) => void = () => {},
  ) {}

  /** Where events that the server will never take are kept, each with the reason. */
  get rejectedFile(): string | null {
    return this.folder && `${this.folder}.rejected.jsonl`;
  }

  /** Whether everything that waits would outlive this process. */
  get durable(): boolean {
    return [...this.#inMemory.values()].every((file) => file.onDisk);
  }

  /** Gives the names of the files that it made. */
  add(lines: string[]): string[] {
    const names: string[] = [];
    let file: string[] = [];
    let bytes = 0;
    for (const line of lines) {
      const size = Buffer.byteLength(line);
      if (file.length > 0 && bytes + size > FILE_BYTES) {
        names.push(this.#write(file, bytes));
        [file, bytes] = [[], 0];
      }
      file.push(line);
      bytes += size;
    }
    if (file.length > 0) names.push(this.#write(file, bytes));
    return names;
  }

  /** The waiting files, oldest first. */
  list(): string[] {
    const onDisk = this.#tryDisk((folder) => readdirSync(folder)) ?? [];
    // A draft whose writer was killed still holds whole lines.
    const abandoned = (name: string) => Date.now() - Number.parseInt(name, 10) > ABANDONED_AFTER_MS;
    const ready = onDisk.filter((name) => name.endsWith(".jsonl") || (name.endsWith(".draft") && abandoned(name)));
    return [...new Set([...ready, ...this.#inMemory.keys()])].filter((name) => !this.#unusable.has(name)).sort();
  }

  /** Null if the file is gone or cannot be read. */
  read(name: string): string[] | null {
    const lines =
      this.#inMemory.get(name)?.lines ??
      this.#tryDisk((folder) => readFileSync(join(folder, name), "utf8").split("\n"));
    // Otherwise a file that cannot be read would count as a backlog for ever.
    if (!lines) this.#unusable.add(name);
    return lines?.filter(Boolean) ?? null;
  }

  /** In bytes. 0 if the file is gone. */
  sizeOf(name: string): number {
    return this.#inMemory.get(name)?.bytes ?? this.#tryDisk((folder) => statSync(join(folder, name)).size) ?? 0;
  }

  remove(name: string): void {
    this.#forget(name);
    try {
      if (this.folder) unlinkSync(join(this.folder, name));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return;
      // Otherwise a file that cannot be deleted would be sent with every batch.
      this.#unusable.add(name);
      this.onFault(error);
    }
  }

  addRejected(line: string, error: string): void {
    const path = this.rejectedFile;
    if (!path) return;
    this.#tryDisk(() => rotate(path));
    this.#tryDisk(() => appendFileSync(path, `${JSON.stringify({ error, line })}\n`, { mode: 0o600 }));
  }

  /** For when the server did not take what waits: makes that outlast a power cut, and keeps the folder within its cap. */
  async syncAndTrim(): Promise<void> {
    const { folder } = this;
    if (!folder) return;
    const trimmed = this.#tryDisk(() => trimFolder(folder));
    if (trimmed) {
      for (const name of trimmed.names) this.#forget(name);
      const message = `The spool in ${folder} is over ${trimmed.capMib} MiB, so its oldest events were dropped. LOOPWATCH_SPOOL_MIB sets the cap.`;
      this.addRejected("", message);
      this.onFault(new LoopwatchError("spool_full", message));
    }
    await this.sync();
  }

  async sync(): Promise<void> {
    const names = [...this.#unsynced];
    this.#unsynced.clear();
    if (this.folder && names.length > 0) await syncFiles(this.folder, names).catch(this.onFault);
  }

  #write(lines: string[], bytes: number): string {
    lastTime = Math.max(lastTime, Date.now());
    const name = `${String(lastTime).padStart(15, "0")}-${WRITER}-${String(written++).padStart(10, "0")}`;
    let onDisk = false;
    try {
      if (this.folder) {
        const path = join(this.folder, name);
        mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        writeFileSync(`${path}.draft`, `${lines.join("\n")}\n`, { mode: 0o600 });
        renameSync(`${path}.draft`, `${path}.jsonl`);
        onDisk = true;
        this.#unsynced.add(`${name}.jsonl`);
      }
    } catch (error) {
      // A full disk would gather a torn draft for each event. Removing fails if none was made.
      if (this.folder) rm(join(this.folder, `${name}.draft`), () => {});
      this.onFault(error);
    }
    if (this.#bytesInMemory + bytes <= MAX_BYTES_IN_MEMORY) {
      this.#inMemory.set(`${name}.jsonl`, { lines, bytes, onDisk });
      this.#bytesInMemory += bytes;
    } else if (!onDisk) {
      this.onFault(new Error("64 MiB of events are waiting in memory, so newer ones are being dropped"));
    }
    return `${name}.jsonl`;
  }

  #forget(name: string): void {
    this.#bytesInMemory -= this.#inMemory.get(name)?.bytes ?? 0;
    this.#inMemory.delete(name);
    this.#unsynced.delete(name);
  }

  #tryDisk<T>(work: (folder: string) => T): T | null {
    return tryInFolder(this.folder, work, this.onFault);
  }
}
