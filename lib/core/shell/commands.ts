import type { ParsedScript } from "unbash";
import { commandsInTree, parseStrictly, parseTolerantly, type ShellCommand } from "./parse";
import { isShell, scriptIndex, unwrap } from "./unwrap";

const MAX_SHELLS_DEEP = 3;

/** The commands of a line as it is written, so that `bash -c "…"` is one command. */
export const commandsWritten = (line: string): ShellCommand[] => commandsInTree(parseTolerantly(line));

/** The best guess at what a line runs, for any text at all. `bash -c "…"` gives way to the commands of its script. */
export function commandsRun(line: string): ShellCommand[] {
  const tree = parseTolerantly(line);
  // In `sh -c "$(sh -c "$(…)")"` each script holds all the later ones, so the text that is parsed again is capped.
  let charsLeft = MAX_SHELLS_DEEP * tree.end;
  const read = (parsed: ParsedScript, depth: number): ShellCommand[] =>
    commandsInTree(parsed).flatMap((command) => {
      const words = unwrap(command.words);
      const script = depth < MAX_SHELLS_DEEP && isShell(words[0] ?? "") ? words[scriptIndex(words)] : undefined;
      if (script === undefined || script.length > charsLeft) return command;
      charsLeft -= script.length;
      return read(parseTolerantly(script), depth + 1).map((inner, at, all) => ({
        ...inner,
        writesTo: at === all.length - 1 ? [...inner.writesTo, ...command.writesTo] : inner.writesTo,
        followedBy: at === all.length - 1 ? command.followedBy : inner.followedBy,
        substituted: inner.substituted || command.substituted,
      }));
    });
  return read(tree, 0);
}

/** Any `-c` after a shell's name counts, because of the likes of `su -s /bin/sh user -c SCRIPT`. */
function possibleScripts(words: string[]): (string | undefined)[] {
  if (words[0] === "eval") return [words.slice(1).join(" ")];
  const shell = words.findIndex(isShell);
  if (shell === -1) return [];
  const afterOptions = words.filter((_, at) => at > shell + 1 && /^-[a-z]{0,4}c$/.test(words[at - 1] ?? ""));
  return [words[scriptIndex(words)], ...afterOptions];
}

/**
 * The words of every command that a line may run, also through `eval` or a shell anywhere in a command, as in
 * `docker exec app sh -c "…"`. For reject rules, where one too many does no harm. None if the line does not parse.
 */
export function possibleCommands(line: string): string[][] {
  const found: string[][] = [];
  // Scripts that are added during the loop are visited too, each once.
  const depths = new Map([[line, 0]]);
  for (const [text, depth] of depths) {
    const script = parseStrictly(text);
    for (const { words } of script ? commandsInTree(script) : []) {
      found.push(words);
      for (const inner of depth < MAX_SHELLS_DEEP ? possibleScripts(words) : []) {
        if (inner && !depths.has(inner)) depths.set(inner, depth + 1);
      }
    }
  }
  return found;
}
