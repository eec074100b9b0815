import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { LIMITS } from "@/lib/protocol/limits";
import { type Evidence, type Loopwatch, LoopwatchError } from "@/lib/sdk";
import type { WaitingFile } from "@/lib/sdk/attachment-spool";
import { codeOf, messageOf } from "@/lib/sdk/errors";

/** As many entries as a request's `evidence` may have. */
const MOST_FILES = 100;

function readFile(path: string): WaitingFile {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) throw new Error(stat.isDirectory() ? "it is a folder" : "it is not a regular file");
    if (stat.size > LIMITS.attachmentBytes) throw new Error("it is over 10 MiB");
    return { name: basename(path), bytes: readFileSync(path) };
  } catch (cause) {
    const why = codeOf(cause) === "ENOENT" ? "there is no such file" : messageOf(cause);
    throw new LoopwatchError("usage", `Cannot attach ${path}: ${why}.`, { cause });
  }
}

/** Reads them all before any is sent, so that one bad name leaves nothing half done. */
export function readFiles(paths: string[] = []): WaitingFile[] {
  if (paths.length > MOST_FILES) throw new LoopwatchError("usage", `Attach at most ${MOST_FILES} files at once.`);
  return paths.map(readFile);
}

export const attachFiles = (client: Loopwatch, files: WaitingFile[]): Evidence[] =>
  files.map(({ name, bytes }) => ({ label: name, attachment: client.attach(bytes, name) }));
