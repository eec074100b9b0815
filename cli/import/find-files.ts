import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Format, Origin } from "@/lib/harnesses/shared/transcripts/format";
import { codeOf, messageOf } from "@/lib/sdk/errors";

/** What is read as one: a file, or a conversation that is kept as a file per event. */
export interface Input {
  path: string;
  files: string[];
  origin: Origin;
  bytes: number;
  modifiedAt: number;
  /** The person named it. One that was only found in a folder may well be something else. */
  named: boolean;
  /** All that were found with it. A fork's original may be among them. */
  foundWith?: Input[];
}

export type OnFailure = (path: string, cause: string) => void;

const NEVER_RUNS = new Set(["node_modules", ".git"]);
const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission to read it was denied",
  Z_BUF_ERROR: "its compressed data is cut off",
  Z_DATA_ERROR: "its gzip data is damaged",
};

export const causeOf = (error: unknown) => CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
const sorted = (folder: string) => readdirSync(folder).sort(new Intl.Collator("en", { numeric: true }).compare);

function inputOf(path: string, files: string[], named: boolean, conversation?: string): Input {
  const input = { path, files, named, bytes: 0, modifiedAt: 0 };
  for (const { size, mtimeMs } of files.map((file) => statSync(file))) {
    input.bytes += size;
    input.modifiedAt = Math.max(input.modifiedAt, Math.floor(mtimeMs));
  }
  return { ...input, origin: { folder: basename(dirname(resolve(path))), conversation } };
}

function conversationAt(formats: Format[], path: string, real: string): Input | undefined {
  const found = formats.map((format) => format.conversationAt?.(path, real)).find(Boolean);
  return found && inputOf(found.folder, found.files, true, basename(resolve(found.folder)));
}

/** Every file at or under these paths, once each. */
export function findFiles(paths: string[], formats: Format[], onFailure: OnFailure): Input[] {
  const inputs: Input[] = [];
  const seen = new Set<string>();

  function visit(path: string, named: boolean): void {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) {
      if (named) onFailure(path, "it is a pipe or a device. Save it to a file first");
      return;
    }
    // A link may lead back to a folder above it.
    const real = realpathSync(path);
    if (seen.has(real)) return;
    seen.add(real);
    const input = stats.isFile() ? inputOf(path, [path], named) : conversationAt(formats, path, real);
    if (input) inputs.push({ ...input, foundWith: inputs });
    else for (const name of sorted(path)) if (!NEVER_RUNS.has(name)) tryVisit(join(path, name), false);
  }

  function tryVisit(path: string, named: boolean): void {
    try {
      visit(path, named);
    } catch (error) {
      onFailure(path, causeOf(error));
    }
  }

  for (const path of paths) tryVisit(path, true);
  return inputs;
}
