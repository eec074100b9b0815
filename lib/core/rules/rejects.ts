import { posix } from "node:path";
import { possibleCommands } from "@/lib/core/shell/commands";
import { pathFrom, UNKNOWN_FOLDER } from "@/lib/core/shell/folders";
import { plainWords } from "@/lib/core/shell/plain-words";
import { unwrap } from "@/lib/core/shell/unwrap";
import type { MatchOf, RuleMatch } from "@/lib/protocol/rules";
import { canonicalJson, mapTexts } from "@/lib/values/json";
import { looseCommands } from "./command-tools";
import { mayName, readingsOf } from "./named-paths";
import type { CommandPart, Part } from "./parts";
import { MAX_PATH_CHARS, mayReach, reaches } from "./paths";
import type { ParsedAction } from "./read-action";

/** Past this many words, an input is not searched for a rejected path: it is taken to name one. */
const MAX_WORDS = 500;
const MAX_READINGS = 4 * MAX_WORDS;

export const isOption = (word: string) => word.startsWith("-");
/** `-rf` is `-r` and `-f`, in either order. */
export const optionsOf = (words: string[]) =>
  words.filter(isOption).flatMap((word) => (/^-[a-z]+$/i.test(word) ? [...word.slice(1)] : [word]));

function runsCommand(
  [wantedProgram = "", ...wanted]: string[],
  [program = "", ...args]: string[],
  anyArguments = false,
): boolean {
  if (posix.basename(program) !== posix.basename(wantedProgram)) return false;
  const [operands, wantedOperands] = [args.filter((word) => !isOption(word)), wanted.filter((word) => !isOption(word))];
  const [options, wantedOptions] = [new Set(optionsOf(args)), new Set(optionsOf(wanted))];
  if (!anyArguments && (operands.length !== wantedOperands.length || options.size !== wantedOptions.size)) return false;
  return (
    wantedOperands.every((word, index) => word === operands[index]) &&
    [...wantedOptions].every((option) => options.has(option))
  );
}

function runsAny({ command, anyArguments }: MatchOf<"command">, commands: string[][]): boolean {
  const wanted = plainWords(command) ?? [];
  return commands.some((words) => [words, unwrap(words)].some((one) => runsCommand(wanted, one, anyArguments)));
}

/** A reject rule matches widely: any one command or file of the action is enough, whatever else it carries. */
export function rejects(match: RuleMatch, action: ParsedAction): boolean {
  switch (match.kind) {
    case "command": {
      if (action.kind === "command") return runsAny(match, possibleCommands(action.line));
      const lines = (action.kind === "tool" && action.lines) || [];
      return runsAny({ ...match, command: match.command.toLowerCase() }, lines.flatMap(looseCommands));
    }
    case "path":
      if (action.kind !== "path" || action.access !== match.access) return false;
      return action.paths.some((path) => match.paths.some((pattern) => reaches(pattern, path)));
    case "tool":
      if (match.tool.toLowerCase() !== action.tool.toLowerCase()) return false;
      return match.anyInput === true || canonicalJson(match.input) === canonicalJson(action.input);
  }
}

function textsOf({ action, command }: Part): string[] {
  if (command) return command.words;
  const texts: string[] = [];
  mapTexts(action.input, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

const tokensOf = (texts: string[]) => texts.flatMap((text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
const wordsOf = (texts: string[]) => texts.flatMap((text) => text.split(/[\s=]+/));

/** What these paths mean in each folder where the command may run, and those folders themselves. */
const inFolders = (command: CommandPart | undefined, paths: string[]) =>
  (command?.folders ?? [])
    .filter((folder) => folder !== UNKNOWN_FOLDER)
    .flatMap((folder) => [folder, ...paths.map((path) => pathFrom(folder, path))]);

function namesPath({ paths }: MatchOf<"path">, part: Part): boolean {
  const texts = textsOf(part);
  const words = wordsOf(texts);
  if (words.length > MAX_WORDS || words.some((word) => word.length > MAX_PATH_CHARS)) return true;
  // A path may hold a space, so each text is also read whole.
  const wholes = texts.filter((text) => text.length <= MAX_PATH_CHARS);
  const readings = [...new Set([...words, ...wholes].flatMap(readingsOf))];
  if (readings.length * (part.command?.folders.length ?? 1) > MAX_READINGS) return true;
  const placed = inFolders(part.command, readings);
  return paths.some((path) => readings.some((one) => mayName(path, one)) || placed.some((one) => mayReach(path, one)));
}

/** With `onlyByFolder`, it must take the folder to make it so, as `cd build` makes `rm cache` into `rm build/cache`. */
function resemblesCommand({ command }: MatchOf<"command">, part: Part, onlyByFolder: boolean): boolean {
  const [program = "", ...args] = plainWords(command) ?? [];
  const words = wordsOf(textsOf(part));
  const given = new Set(tokensOf(words));
  const isSpelt = (word: string) => tokensOf([word]).every((token) => given.has(token));
  if (!isSpelt(posix.basename(program))) return false;
  // Only the program knows which of its options mean the same, so any option might be the rejected one.
  if (args.some(isOption) && !words.some((word) => /^[-+]/.test(word))) return false;
  if (part.command && words.length > MAX_WORDS) return true;
  const placed = inFolders(part.command, words.slice(1));
  const isReached = (operand: string) => !words.includes(operand) && placed.some((path) => mayReach(operand, path));
  const operands = args.filter((word) => !isOption(word));
  return operands.every((word) => isSpelt(word) || isReached(word)) && (!onlyByFolder || operands.some(isReached));
}

/** Whether the part could be the rejected action under another spelling: `git -C . push`, or `-f` for `--force`. */
export function resembles(match: RuleMatch, part: Part): boolean {
  const { action } = part;
  if (match.kind === "tool") return match.tool.toLowerCase() === action.tool.toLowerCase();
  if (action.kind === "path") {
    if (match.kind !== "path" || match.access !== action.access) return false;
    return action.paths.some((path) => match.paths.some((pattern) => mayReach(pattern, path)));
  }
  return match.kind === "path" ? namesPath(match, part) : resemblesCommand(match, part, false);
}

/** Whether a `cd`, in the line or before it, could turn the part into the rejected action, though a rule spells it out. */
export function resemblesOnceMoved(match: RuleMatch, part: Part): boolean {
  const { command } = part;
  if (!command || match.kind === "tool") return false;
  const resemblesIn = (folders: string[]) => {
    const placed = { ...part, command: { ...command, folders } };
    return match.kind === "path" ? namesPath(match, placed) : resemblesCommand(match, placed, true);
  };
  if (command.moved) return resemblesIn(command.folders);
  return command.awayFrom !== undefined && resemblesIn(command.folders) && !resemblesIn([command.awayFrom]);
}
