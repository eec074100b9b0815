import { commandsRun } from "@/lib/core/shell/commands";
import { parseStrictly } from "@/lib/core/shell/parse";
import { quoteWords } from "@/lib/core/shell/plain-words";
import { programName, unwrap } from "@/lib/core/shell/unwrap";

const TAKES_ONLY_TEXT = /^(?:echo|printf|[ef]?grep|rg|man|which)$/;
const TEXT_OPTION = /^(?:-[as]?m|-[tbS]|--(?:message|grep|title|body|notes|comment))$/;
/** These run nothing of what they are fed. Any other program might, as `sh` and `psql` do. */
const IGNORES_INPUT = /^(?:cd|ls|git|gh|cat|tee|head|tail|sort|uniq|wc|cut|tr|jq|mkdir|true)$/;

function withoutText(words: string[]): string[] {
  const [path = "", ...args] = unwrap(words);
  const program = programName(path);
  if (TAKES_ONLY_TEXT.test(program)) return [];
  if (program !== "git" && program !== "gh") return words;
  const isText = (arg: string, at: number) =>
    TEXT_OPTION.test(args[at - 1] ?? "") || (arg.includes("=") && TEXT_OPTION.test(arg.split("=")[0] ?? ""));
  return [program, ...args.filter((arg, at) => !isText(arg, at))];
}

/** A command line, or a command's words, without commit messages, search patterns and the like. All of it when in doubt. */
export function whatRuns(given: string[]): string {
  const whole = given.join(" ");
  const line = given.length > 1 && !/\s/.test(given[0] ?? "") ? quoteWords(given) : whole;
  if (!parseStrictly(line)) return whole;
  const commands = commandsRun(line).map(({ variables, words }) => ({
    variables,
    words,
    program: programName(unwrap(words)[0] ?? ""),
  }));
  const mayRunText = ({ program }: { program: string }) =>
    program !== "" && !IGNORES_INPUT.test(program) && !TAKES_ONLY_TEXT.test(program);
  const isPiped = /(?<!\|)\|(?!\|)|<[<(]|\$\(|`|>(?!&| ?\/dev\/null)/.test(line);
  if (isPiped && commands.some(mayRunText)) return whole;
  return commands.map(({ variables, words }) => [...variables, ...withoutText(words)].join(" ")).join("\n");
}
