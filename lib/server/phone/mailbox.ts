import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "@/lib/sdk/errors";

// `loopwatch phone` talks to the server through files in its data folder. As for `recover`, being able to write there is
// the proof of ownership. A token would not do, since agents hold one, nor a loopback address, which a proxy has too.

const POLL_MS = 50;
/** A request that a killed command left behind must not take effect at some later start. */
const STALE_MS = 60_000;

const folderOf = (dataFolder: string) => path.join(dataFolder, "phone");

function writeAtomically(file: string, text: string): void {
  fs.writeFileSync(`${file}.part`, text);
  fs.renameSync(`${file}.part`, file);
}

/** So that a mistyped folder is not left behind. */
function removeIfEmpty(folders: string[]): void {
  for (const folder of folders) if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

/** The server's reply, or null if none came in time. */
export async function sendToServer(dataFolder: string, request: string, timeoutMs: number): Promise<string | null> {
  const folder = folderOf(dataFolder);
  // On Postgres the server has had no reason to make its data folder.
  const made = fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Run with sudo, this would leave a folder that the server's own user cannot read.
  const { uid, gid } = fs.statSync(dataFolder);
  if (process.getuid?.() === 0) fs.lchownSync(folder, uid, gid);
  const base = path.join(folder, randomUUID());
  writeAtomically(`${base}.request`, request);
  const until = performance.now() + timeoutMs;
  while (!fs.existsSync(`${base}.reply`) && performance.now() < until) await sleep(POLL_MS);
  const reply = take(`${base}.reply`);
  fs.rmSync(`${base}.request`, { force: true });
  if (reply === null && made && made !== folder) removeIfEmpty([folder, dataFolder]);
  return reply;
}

/** Reads and deletes. Null if the file is not there, as when another server process with the same folder was first. */
function take(file: string): string | null {
  try {
    const text = fs.readFileSync(file, "utf8");
    fs.unlinkSync(file);
    return text;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

export async function answerRequests(
  dataFolder: string,
  now: number,
  answer: (request: string) => Promise<string>,
): Promise<void> {
  const folder = folderOf(dataFolder);
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const file = path.join(folder, name);
    const stat = fs.statSync(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) continue;
    if (now - stat.mtimeMs > STALE_MS) fs.rmSync(file, { force: true });
    const request = name.endsWith(".request") ? take(file) : null;
    if (request !== null) writeAtomically(file.replace(/request$/, "reply"), await answer(request));
  }
}
