import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { isFolderLocked, lockFolder } from "@/db/folder-lock";
import { removingAfter } from "./temporary";

// The embedded database admits one process. While a server has it, `backup` and `restore` ask that server for their
// part of the work, through a folder in the data folder that holds the request, its files and the result.

const job = z.object({ kind: z.enum(["snapshot", "restore"]), replace: z.boolean().optional() });
export type Job = z.infer<typeof job>;
type Result = { rows: number } | { error: string };

/** A request is dropped after this long, so that a restore that was given up cannot run at some later start. */
const CLAIM_MS = 30_000;

/** The time that a command has to lock its new folder. */
const LOCKING_MS = 5000;

export const BACKUP_FILE = "backup";
const jobsIn = (dataFolder: string) => path.join(dataFolder, "jobs");

/** The command holds a lock on this for as long as it runs. */
const ownerOf = (folder: string) => path.join(folder, "owner");

/** Whether the command that made this folder has ended, as by kill -9, or has left while the server was copying. */
async function isAbandoned(folder: string): Promise<boolean> {
  const changed = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (Date.now() - changed < LOCKING_MS) return false;
  return !fs.existsSync(ownerOf(folder)) || !(await isFolderLocked(ownerOf(folder)));
}

function writeAtomically(file: string, value: unknown): void {
  fs.writeFileSync(`${file}.part`, JSON.stringify(value));
  fs.renameSync(`${file}.part`, file);
}

export async function withJobFolder<T>(dataFolder: string, work: (folder: string) => Promise<T>): Promise<T> {
  fs.mkdirSync(jobsIn(dataFolder), { recursive: true, mode: 0o700 });
  const folder = fs.mkdtempSync(path.join(jobsIn(dataFolder), "job-"));
  return removingAfter(folder, async () => {
    fs.mkdirSync(ownerOf(folder));
    const unlock = await lockFolder(ownerOf(folder));
    return work(folder).finally(unlock);
  });
}

/** Waits until the server has done the job. `isRunning` says whether a server still holds the data folder. */
export async function askServer(folder: string, wanted: Job, isRunning: () => Promise<boolean>): Promise<number> {
  const [request, result] = [path.join(folder, "request"), path.join(folder, "result")];
  writeAtomically(request, wanted);
  const unclaimedAt = Date.now() + CLAIM_MS + 5000;
  while (!fs.existsSync(result)) {
    await sleep(200);
    if (fs.existsSync(request) && Date.now() > unclaimedAt)
      throw new Error("The server that holds the data folder did not answer.");
    if (!(await isRunning()) && !fs.existsSync(result))
      throw new Error("The server stopped before it was done. Try again.");
  }
  const done: Result = JSON.parse(fs.readFileSync(result, "utf8"));
  if ("error" in done) throw new Error(done.error);
  return done.rows;
}

export async function doJobs(
  dataFolder: string,
  work: (wanted: Job, folder: string) => Promise<Result>,
): Promise<void> {
  for (const name of fs.existsSync(jobsIn(dataFolder)) ? fs.readdirSync(jobsIn(dataFolder)) : []) {
    const folder = path.join(jobsIn(dataFolder), name);
    if (await isAbandoned(folder)) fs.rmSync(folder, { recursive: true, force: true });
    const request = path.join(folder, "request");
    const asked = fs.statSync(request, { throwIfNoEntry: false });
    if (!asked || Date.now() - asked.mtimeMs > CLAIM_MS) continue;
    const wanted = job.parse(JSON.parse(fs.readFileSync(request, "utf8")));
    fs.rmSync(request);
    const result = await work(wanted, folder);
    // A command that was interrupted has removed its lock, and the copy may have made the folder again.
    if (fs.existsSync(ownerOf(folder))) writeAtomically(path.join(folder, "result"), result);
    else fs.rmSync(folder, { recursive: true, force: true });
  }
}
