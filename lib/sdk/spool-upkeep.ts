import { promises, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWindows } from "../system/platform";
import { codeOf } from "./errors";

const MIB = 1024 * 1024;
const DEFAULT_CAP_MIB = 1024;
const REJECTED_BYTES = 16 * MIB;
/** The least that a file takes on a disk. Most hold one small event. */
const BLOCK = 4096;
const MEASURE_EVERY_MS = 60_000;

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/**
 * Deletes the oldest files past the cap, and names them. The newest stay since they decide a run's state: without
 * its last edits it could pass for verified.
 */
export function trimFolder(folder: string): { names: string[]; capMib: number } | null {
  // Measuring a long spool is slow, and each hook is a new process, so a file's date records the last measurement.
  const marker = `${folder}.measured`;
  if (Math.abs(Date.now() - (statOf(marker)?.mtimeMs ?? 0)) < MEASURE_EVERY_MS) return null;
  const given = Number(process.env.LOOPWATCH_SPOOL_MIB);
  const capMib = given > 0 ? given : DEFAULT_CAP_MIB;
  let bytes = 0;
  const names = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .reverse()
    .filter((name) => {
      bytes += Math.ceil((statOf(join(folder, name))?.size ?? 0) / BLOCK) * BLOCK;
      return bytes > capMib * MIB;
    });
  for (const name of names) rmSync(join(folder, name), { force: true });
  writeFileSync(marker, "");
  return names.length > 0 ? { names, capMib } : null;
}

/** Starts a long log afresh, and keeps one earlier part of it. */
export function rotate(path: string): void {
  if ((statOf(path)?.size ?? 0) > REJECTED_BYTES) renameSync(path, `${path}.old`);
}

async function syncPath(path: string, flags: string): Promise<void> {
  try {
    // Not node:fs/promises, which every start of the hook would load. This property loads it at its first use.
    const file = await promises.open(path, flags);
    await file.sync().finally(() => file.close());
  } catch (error) {
    // Another process has sent it, or this file system has no sync.
    if (!["ENOENT", "EINVAL", "ENOTSUP"].includes(codeOf(error) ?? "")) throw error;
  }
}

export async function syncFiles(folder: string, names: string[]): Promise<void> {
  for (const name of names) await syncPath(join(folder, name), "r+");
  // Windows cannot open a folder, and needs no sync of one.
  if (!isWindows()) await syncPath(folder, "r");
}

/** Null without a folder, or if the work fails. */
export function tryInFolder<T>(
  folder: string | null,
  work: (folder: string) => T,
  onFault: (error: unknown) => void,
): T | null {
  try {
    return folder ? work(folder) : null;
  } catch (error) {
    // Nothing was spooled yet, or another process has sent the file.
    if (codeOf(error) !== "ENOENT") onFault(error);
    return null;
  }
}
