// Command lines for Windows, where agent CLIs run their hooks in PowerShell, and some in Git Bash or cmd.
import { findProgram } from "./programs";

/** PowerShell takes typographic quotes for quotes too. */
const quoted = (word: string) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
const isPlain = (word: string) => /^[\w./:~-]+$/.test(word);
const argumentsIn = (words: string[]) => words.map((word) => (isPlain(word) ? word : quoted(word))).join(" ");

/** Runs a script with this Node, or once that is gone, with the one on the PATH. `$LASTEXITCODE` is null if neither starts. */
export function nodeInPowerShell([node = "", ...args]: string[]): string {
  // Not `$node`: Gemini CLI fills in variables of the environment, where npm sets NODE and Windows ignores case.
  const choose = `$hookNode = ${quoted(node)}; if (!(Test-Path -LiteralPath $hookNode)) { $hookNode = 'node' }`;
  return `${choose}; & $hookNode ${argumentsIn(args)}`;
}

/** Why `nodeInAnyShell` cannot start this script here. Null if it can. */
export function whyNotInAnyShell(script: string): string | null {
  const special = /["“”„$`%!]/.exec(script)?.[0];
  if (special)
    return `A shell on Windows would misread the ${special} in ${script}. Install Loopwatch in another folder.`;
  return findProgram("node.exe", "node") ? null : "On Windows its hooks need node.exe on the PATH, and there is none.";
}

/**
 * The same line for PowerShell, Git Bash and cmd. They agree on no way to quote a program, such as one under
 * Program Files, nor to fall back to another, so it names the Node on the PATH.
 */
export function nodeInAnyShell([, ...args]: string[]): string {
  const words = args.map((word) => word.replaceAll("\\", "/"));
  return ["node", ...words.map((word) => (isPlain(word) ? word : `"${word}"`))].join(" ");
}
