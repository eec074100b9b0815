import { posix } from "node:path";
import { programOf } from "@/lib/diagnosis/steps/program-of";
import { canonicalJson, mapTexts } from "@/lib/protocol/json";
import type { MatchOf, RuleMatch } from "@/lib/protocol/rules";
import { MAX_PATH_CHARS, mayReach, reaches } from "./paths";
import type { Reading } from "./read-action";
import { everyCommand, plainWords } from "./shell";

/** Past this many words, an input is not searched for a rejected path: it is taken to name one. */
const MAX_WORDS = 500;

const isOption = (word: string) => word.startsWith("-");
/** `-rf` is `-r` and `-f`, in either order. */
const optionsOf = (words: string[]) =>
  words.filter(isOption).flatMap((word) => (/^-[a-z]+$/i.test(word) ? [...word.slice(1)] : [word]));

function runsCommand({ command, anyArguments }: MatchOf<"command">, [program = "", ...args]: string[]): boolean {
  const [wantedProgram = "", ...wanted] = plainWords(command) ?? [];
  if (posix.basename(program) !== posix.basename(wantedProgram)) return false;
  const [operands, wantedOperands] = [args.filter((word) => !isOption(word)), wanted.filter((word) => !isOption(word))];
  const [options, wantedOptions] = [new Set(optionsOf(args)), new Set(optionsOf(wanted))];
  if (!anyArguments && (operands.length !== wantedOperands.length || options.size !== wantedOptions.size)) return false;
  return (
    wantedOperands.every((word, index) => word === operands[index]) &&
    [...wantedOptions].every((option) => options.has(option))
  );
}

/** A reject rule matches widely: any one command or file of the action is enough, whatever else it carries. */
export function rejects(match: RuleMatch, action: Reading): boolean {
  switch (match.kind) {
    case "command": {
      const commands = action.kind === "command" ? (everyCommand(action.line) ?? []) : [];
      return commands.some((words) => runsCommand(match, words) || runsCommand(match, programOf(words)));
    }
    case "path":
      if (action.kind !== "path" || action.access !== match.access) return false;
      return action.paths.some((path) => match.paths.some((pattern) => reaches(pattern, path)));
    case "tool":
      if (match.tool.toLowerCase() !== action.tool.toLowerCase()) return false;
      return match.anyInput === true || canonicalJson(match.input) === canonicalJson(action.input);
  }
}

function textsOf(action: Reading): string[] {
  if (action.kind === "command") return action.words ?? [action.line];
  const texts: string[] = [];
  mapTexts(action.input, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

const tokensOf = (texts: string[]) => texts.flatMap((text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);

/** Whether the action could be the rejected one under another spelling: `git -C . push`, or `-f` for `--force`. */
export function resembles(match: RuleMatch, action: Reading): boolean {
  if (match.kind === "tool") return match.tool.toLowerCase() === action.tool.toLowerCase();
  if (action.kind === "path") {
    if (match.kind !== "path" || match.access !== action.access) return false;
    return action.paths.some((path) => match.paths.some((pattern) => mayReach(pattern, path)));
  }
  const words = textsOf(action).flatMap((text) => text.split(/[\s=]+/));
  if (match.kind === "path") {
    const mayName = (word: string) => word.length > MAX_PATH_CHARS || match.paths.some((path) => mayReach(path, word));
    return words.length > MAX_WORDS || words.some(mayName);
  }
  const [program = "", ...args] = plainWords(match.command) ?? [];
  const given = new Set(tokensOf(words));
  const named = tokensOf([posix.basename(program), ...args.filter((word) => !isOption(word))]);
  // Only the program knows which of its options mean the same, so any option might be the rejected one.
  return named.every((token) => given.has(token)) && (!args.some(isOption) || words.some((word) => /^[-+]/.test(word)));
}
