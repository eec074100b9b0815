import { createHash } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { codeOf } from "@/lib/sdk/errors";

const KEPT_MS = 30 * 24 * 3_600_000;

export const stateFolder = () => join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "loopwatch");
const memories = () => join(stateFolder(), "hooks");

export const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 24);

/**
 * What one call of the hook leaves for the next. Calls run in parallel, so each note is a file of its own that is
 * replaced whole. A full or read-only disk must not stop the agent, so then notes last only as long as this process.
 */
export class Memory<Notes> {
  readonly #folder: string;
  readonly #unsaved = new Map<string, unknown>();

  /** Only what is on the shelf `hooks` is ever forgotten. */
  constructor(key: string, shelf: "hooks" | "settings" = "hooks") {
    this.#folder = join(stateFolder(), shelf, digest(key));
  }

  get<K extends keyof Notes & string>(kind: K, id = ""): Notes[K] | undefined {
    return this.#read(this.#name(kind, id)) as Notes[K] | undefined;
  }

  all<K extends keyof Notes & string>(kind: K): Notes[K][] {
    const names = new Set([...namesIn(this.#folder), ...this.#unsaved.keys()]);
    return [...names].flatMap((name) => (name.startsWith(`${kind}.`) ? (this.#read(name) ?? []) : [])) as Notes[K][];
  }

  set<K extends keyof Notes & string>(kind: K, value: Notes[K], id = ""): void {
    this.#write(this.#name(kind, id), value, fs.renameSync);
  }

  /** Sets a note unless it is there. Of several processes, exactly one is told true. */
  claim<K extends keyof Notes & string>(kind: K, value: Notes[K], id = ""): boolean {
    return this.#write(this.#name(kind, id), value, fs.linkSync);
  }

  /** Removes a note, and gives what it held. */
  take<K extends keyof Notes & string>(kind: K, id = ""): Notes[K] | undefined {
    const value = this.get(kind, id);
    const name = this.#name(kind, id);
    if (value !== undefined && !this.#unsaved.delete(name)) remove(join(this.#folder, name));
    return value;
  }

  /** Whether all that this process has noted will be there for the next. */
  get isSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  /** Whether notes of this kind can be written, and those that are there can be read. */
  isSound(kind: keyof Notes & string): boolean {
    try {
      fs.accessSync(this.#folder, fs.constants.W_OK);
    } catch {
      return false;
    }
    return namesIn(this.#folder).every((name) => !name.startsWith(`${kind}.`) || this.#read(name) !== undefined);
  }

  #name(kind: string, id: string): string {
    return `${kind}.${id && digest(id)}`;
  }

  #read(name: string): unknown {
    try {
      return this.#unsaved.get(name) ?? JSON.parse(fs.readFileSync(join(this.#folder, name), "utf8"));
    } catch {
      return undefined;
    }
  }

  #write(name: string, value: unknown, put: (draft: string, path: string) => void): boolean {
    const draft = join(this.#folder, `draft-${process.pid}`);
    try {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      fs.writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
      put(draft, join(this.#folder, name));
    } catch (error) {
      if (codeOf(error) === "EEXIST" && fs.existsSync(join(this.#folder, name))) return false;
      this.#unsaved.set(name, value);
    } finally {
      remove(draft);
    }
    return true;
  }
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

function remove(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch {
    // Already gone, or on a disk that cannot be written.
  }
}

/** Deletes the memory of runs that nothing has touched for a month, looking at most once a day. */
export function forgetOldRuns(): void {
  const upkeep = new Memory<{ sweptAt: number }>("upkeep");
  if (Date.now() - (upkeep.get("sweptAt") ?? 0) < 86_400_000) return;
  upkeep.set("sweptAt", Date.now());
  for (const folder of namesIn(memories()).map((name) => join(memories(), name))) {
    const touched = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - touched > KEPT_MS) fs.rmSync(folder, { recursive: true, force: true });
  }
}
