import {
  accessSync,
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { codeOf } from "@/lib/sdk/errors";
import { stateFolder } from "@/lib/sdk/state-folder";
import { sha256 } from "@/lib/text/hash";

const KEPT_MS = 30 * 24 * 3_600_000;

const runsFolder = () => join(stateFolder(), "hooks");

export const digest = (text: string) => sha256(text).slice(0, 24);

/**
 * A folder of small JSON files, named by a kind and an optional id. Hooks run in parallel, so each file is replaced
 * whole. A full or read-only disk must not stop the agent, so a value that cannot be written is kept in this process.
 */
export class FileStore<Files> {
  readonly #folder: string;
  readonly #unsaved = new Map<string, unknown>();

  /** Only the stores under `hooks` are pruned. */
  constructor(key: string, parent: "hooks" | "settings" = "hooks") {
    this.#folder = join(stateFolder(), parent, digest(key));
  }

  get<K extends keyof Files & string>(kind: K, id = ""): Files[K] | undefined {
    return this.#read(this.#name(kind, id)) as Files[K] | undefined;
  }

  all<K extends keyof Files & string>(kind: K): Files[K][] {
    const names = new Set([...namesIn(this.#folder), ...this.#unsaved.keys()]);
    return [...names].flatMap((name) => (name.startsWith(`${kind}.`) ? (this.#read(name) ?? []) : [])) as Files[K][];
  }

  set<K extends keyof Files & string>(kind: K, value: Files[K], id = ""): void {
    this.#write(this.#name(kind, id), value, renameSync);
  }

  /** Creates a file unless it exists. Of several processes, exactly one is told true. */
  claim<K extends keyof Files & string>(kind: K, value: Files[K], id = ""): boolean {
    return this.#write(this.#name(kind, id), value, linkSync);
  }

  remove(kind: keyof Files & string, id = ""): void {
    const name = this.#name(kind, id);
    if (!this.#unsaved.delete(name)) unlink(join(this.#folder, name));
  }

  /** Whether all that this process has written will be there for the next. */
  get isSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  /** Whether files of this kind can be written, and those that are there can be read. */
  isUsable(kind: keyof Files & string): boolean {
    try {
      accessSync(this.#folder, constants.W_OK);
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
      return this.#unsaved.get(name) ?? JSON.parse(readFileSync(join(this.#folder, name), "utf8"));
    } catch {
      return undefined;
    }
  }

  #write(name: string, value: unknown, put: (draft: string, path: string) => void): boolean {
    const draft = join(this.#folder, `draft-${process.pid}`);
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
      put(draft, join(this.#folder, name));
    } catch (error) {
      if (codeOf(error) === "EEXIST" && existsSync(join(this.#folder, name))) return false;
      this.#unsaved.set(name, value);
    } finally {
      unlink(draft);
    }
    return true;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function unlink(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Already gone, or on a disk that cannot be written.
  }
}

/** Deletes the files of runs that nothing has touched for a month, looking at most once a day. */
export function pruneOldRuns(): void {
  const upkeep = new FileStore<{ sweptAt: number }>("upkeep");
  if (Date.now() - (upkeep.get("sweptAt") ?? 0) < 86_400_000) return;
  upkeep.set("sweptAt", Date.now());
  for (const folder of namesIn(runsFolder()).map((name) => join(runsFolder(), name))) {
    const touched = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - touched > KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
