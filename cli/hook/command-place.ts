import { realpathSync } from "node:fs";
import { placeCommands, startFolder } from "@/lib/core/shell/folders";
import { plainCommands } from "@/lib/core/shell/plain-words";
import { commandOf } from "@/lib/harnesses/shared/hooks/fields";
import type { RequestInput } from "@/lib/protocol/requests";
import { asObject } from "@/lib/values/json";

function isRealFolder(path: string): boolean {
  try {
    return realpathSync(path) === path;
  } catch {
    // What is not there yet may be a link by the time the shell gets to it.
    return false;
  }
}

/** What rules need to follow a command's `cd`, and only this machine can tell. */
export function placeOfCommand(
  input: unknown,
  cwd: string | undefined,
  cdPath = process.env.CDPATH,
): Pick<RequestInput, "cwd" | "uncertainCd"> {
  const line = commandOf(input);
  if (!line) return {};
  // The parser is loaded only where a line may hold a `cd`, however that is quoted.
  const commands = /\bcd\b/.test(line.replace(/["']/g, "")) ? plainCommands(line) : null;
  const placed = (commands && placeCommands(commands, startFolder(cwd, asObject(input)))) ?? [];
  const isUncertain = placed.some(({ words: [, target = ""], folders, leadsTo }) => {
    if (!leadsTo) return false;
    if (cdPath && !/^\.{0,2}(?:\/|$)/.test(target)) return true;
    const passed = target.startsWith("/") ? leadsTo : [...folders, ...leadsTo];
    return !passed.filter((folder) => folder.startsWith("/")).every(isRealFolder);
  });
  return { cwd, ...(isUncertain && { uncertainCd: true }) };
}
