import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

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

/** How one harness is connected. The changes work on a file's text, where null is a file that is not there. */
export interface Setup {
  file(scope: Scope, repository: string): string;
  add(text: string | null, options: Options): { text: string; added: string };
  /** Null if the file should go. `created`: there was none before `connect`. */
  remove(text: string, created: boolean): string | null;
  /** Null if it is not connected. */
  inspect(text: string): Installed | null;
  /** Problems that only the harness itself can tell. */
  ask?(repository: string): Promise<string[]>;
  /** What the person does next. */
  next(options: Options): string;
}

/** The name by which Loopwatch's entries are told from all others. */
export const HOOK_FILE = "loopwatch-hook.cjs";

/** A file beside the built CLI. */
export const built = (name: string) => join(__dirname, name);

/** A package manager's link to this Node survives an upgrade, which the file behind it does not. */
export function nodePath(): string {
  const links = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];
  return links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}

export function shellLine(words: string[]): string {
  const quote = (word: string) => (process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`);
  return words.map((word) => (/^[\w./=@:-]+$/.test(word) ? word : quote(word))).join(" ");
}

export const hookWords = (...args: string[]) => [nodePath(), built(HOOK_FILE), ...args];
