import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateFolder } from "@/lib/sdk/state-folder";
import { sha256 } from "@/lib/text/hash";

/** A file name for any key or path. */
export const nameFor = (text: string) => sha256(text).slice(0, 24);

/** Holds a worktree's private objects, who works in it, and what its checks wrote. */
export const worktreeFolder = (root: string) => join(stateFolder(), "worktrees", nameFor(root));

/** Holds where each run began. */
export const startsFolder = () => join(stateFolder(), "snapshots");

export function readState<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

/** Replaces the file whole, since other processes read it. False on a full or read-only disk, which must not stop an agent. */
export function writeState(file: string, value: unknown): boolean {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
    renameSync(draft, file);
    return true;
  } catch {
    return false;
  }
}

export function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
