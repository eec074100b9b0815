import { posix } from "node:path";
import type { PlainCommand } from "./plain-words";
import { changesShell } from "./programs";

/** A folder that is not absolute lies below one that is not known. */
export const UNKNOWN_FOLDER = ".";

const FOLDER_FIELDS = ["workdir", "cwd", "dir_path", "directory"];

export interface PlacedCommand extends PlainCommand {
  /** Every folder in which it may run. */
  folders: string[];
  /** For a `cd`: every folder to which it may lead. */
  leadsTo?: string[];
}

export const pathFrom = (folder: string, path: string) =>
  (posix.isAbsolute(path) ? posix.normalize(path) : posix.join(folder, path)).replace(/(?<=.)\/$/, "");

/** Where a command starts, given the asker's working folder and the other fields of the tool's input. */
export function startFolder(cwd: string | undefined, input: Record<string, unknown>): string {
  const base = cwd && posix.isAbsolute(cwd) ? pathFrom("/", cwd) : UNKNOWN_FOLDER;
  const [given, second] = FOLDER_FIELDS.flatMap((field) => input[field] ?? []);
  if (given === undefined) return base;
  return typeof given === "string" && second === undefined && !/^~|\$/.test(given)
    ? pathFrom(base, given)
    : UNKNOWN_FOLDER;
}

/** Not home, `-`, an option or zsh's `+1` and `cd old new`. What `link/..` means depends on the shell's options. */
function destination(folder: string, [, target, more]: string[]): string {
  if (!target || more !== undefined || /^[-+~]/.test(target)) return UNKNOWN_FOLDER;
  const isKnown = !target
    .replace(/^(?:\.\.?(?:\/|$))+/, "")
    .split("/")
    .includes("..");
  return isKnown ? pathFrom(folder, target) : pathFrom(UNKNOWN_FOLDER, target.replace(/^\/+/, ""));
}

/** Each `cd` that may fail doubles the folders, so a line with more than these is not followed. */
const MAX_FOLDERS = 16;

/** Follows a line's `cd`s by their text. Any may fail or be skipped, unless only `&&` leads from it to the command. */
export function placeCommands(commands: PlainCommand[], start: string): PlacedCommand[] | null {
  const visited = new Set([start]);
  const placed: PlacedCommand[] = [];
  let folders = [start];
  for (const [index, command] of commands.entries()) {
    const { words, joinedBy } = command;
    if (joinedBy === ";" || joinedBy === "||") folders = [...visited];
    const leadsTo = words[0] === "cd" ? folders.map((folder) => destination(folder, words)) : undefined;
    placed.push({ ...command, folders, leadsTo });
    const reached = leadsTo ?? (changesShell(words) ? [UNKNOWN_FOLDER] : []);
    const isCertain = leadsTo && (joinedBy === ";" || joinedBy === "&&") && commands[index + 1]?.joinedBy === "&&";
    folders = [...new Set(isCertain ? reached : [...folders, ...reached])];
    for (const folder of reached) visited.add(folder);
    if (visited.size > MAX_FOLDERS) return null;
  }
  return placed;
}
