import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { nodeInAnyShell, nodeInPowerShell, whyNotInAnyShell } from "@/lib/system/powershell";

export type Scope = "user" | "here";
export type Options = { gate: boolean };

/** What a settings file holds of Loopwatch's. */
export interface Installed {
  /** The shell command that starts the hook. */
  command: string;
  gate?: boolean;
  /** What is wrong with it, each a sentence. */
  problems: string[];
}

/** Not `isCertain`: it depends on what the person answers when the harness starts. */
export type Obstacle = { text: string; isCertain: boolean };

/** How one harness is connected. The changes work on a file's text, where null is a file that is not there. */
export interface Setup {
  file(scope: Scope, repository: string): string;
  add(text: string | null, options: Options): { text: string; added: string };
  /** Null if the file should go. `created`: there was none before `connect`. */
  remove(text: string, created: boolean): string | null;
  /** Null if it is not connected. */
  inspect(text: string): Installed | null;
  /** Problems that only the harness itself can report. */
  diagnose?(repository: string): Promise<string[]>;
  /** What keeps the harness from running any hook in this folder. */
  obstacles?(folder: string): Obstacle[];
  /** A process that runs the hooks of every terminal, with the environment of the first. */
  daemon?: { pid(): number | undefined; advice: string };
  /** The problem, for a harness that runs the user's hooks and the repository's side by side. */
  connectedTwice?: string;
  /** Where it keeps past sessions on this machine. Its settings and keys must lie outside these. */
  historyFolders?(): string[];
  /** The path of a transcript there that is not JSON Lines. */
  historyFile?: RegExp;
  /** Why its hooks cannot work on this system, if they cannot. */
  unsupported?(): string | null;
  /** What the person does next. */
  next(options: Options): string;
}

/** A hook whose command holds this name is Loopwatch's. */
export const HOOK_FILE = "loopwatch-hook.cjs";

/** A file beside the built CLI. */
export const built = (name: string) => join(__dirname, name);

/** A package manager's link to this Node survives an upgrade, which the file behind it does not. */
function nodePath(): string {
  const links = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];
  return links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}

/** For `sh`, or on Windows for PowerShell. */
export function shellLine(words: string[]): string {
  if (process.platform === "win32") return nodeInPowerShell(words);
  const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => (/^[\w./=@:-]+$/.test(word) ? word : quote(word))).join(" ");
}

/**
 * Runs the Node in $0, or once a version manager has removed that, the one on the PATH. That one is asked for its own
 * path, since a shim such as Volta's would stay on as the hook's parent and be taken for the harness.
 */
const WITH_ANY_NODE = 'test -x "$0" && exec "$0" "$@"; exec "$(node -p process.execPath)" "$@"';

export const hookWords = (...args: string[]) => [
  ...(process.platform === "win32" ? [] : ["/bin/sh", "-c", WITH_ANY_NODE]),
  nodePath(),
  built(HOOK_FILE),
  ...args,
];

/** The hook's command for a harness that, on Windows, runs it in whichever shell the user has. */
export const hookLine = (...args: string[]) =>
  (process.platform === "win32" ? nodeInAnyShell : shellLine)(hookWords(...args));

export const whyNoHookLine = () => (process.platform === "win32" ? whyNotInAnyShell(built(HOOK_FILE)) : null);

/** Follows a `shellLine`: if that fails or cannot start, says these plain words and exits with this code. */
export function orExit(code: number, words?: string): string {
  // The PowerShell that Windows comes with has no `||`.
  if (process.platform === "win32")
    return `; if ($LASTEXITCODE -ne 0) { ${words ? `echo '${words}'; ` : ""}exit ${code} }`;
  return words ? `|| { echo ${words} >&2; exit ${code}; }` : `|| exit ${code}`;
}
