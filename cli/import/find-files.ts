import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Origin } from "@/lib/harnesses/transcripts/format";
import { codeOf, messageOf } from "@/lib/sdk/errors";

/** What is read as one: a file, or a conversation that OpenHands keeps as a file per event. */
export interface Input {
  path: string;
  files: string[];
  origin: Origin;
  bytes: number;
  modifiedAt: number;
  /** The person named it. One that was only found in a folder may well be something else. */
  named: boolean;
}

const NEVER_RUNS = new Set(["node_modules", ".git"]);
const EVENT_FILE = /^(?:event-\d+-[\w-]+|\d+)\.json$/;
const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission to read it was denied",
  Z_BUF_ERROR: "its gzip data is cut off",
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

function conversationIn(folder: string): Input | undefined {
  const events = join(folder, "events");
  if (!statSync(events, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const files = sorted(events).flatMap((name) => (EVENT_FILE.test(name) ? join(events, name) : []));
  if (files.length === 0) return undefined;
  const state = [join(folder, "base_state.json")].filter((file) => existsSync(file));
  return inputOf(folder, [...files, ...state], true, basename(resolve(folder)));
}

/** Every file at or under these paths, once each. */
export function findFiles(paths: string[], onFailure: (path: string, cause: string) => void): Input[] {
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
    const input = stats.isFile()
      ? inputOf(path, [path], named)
      : conversationIn(basename(real) === "events" ? dirname(real) : path);
    if (input) inputs.push(input);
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
