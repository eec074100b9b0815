// Tools that run commands in a language other than Bash, or somewhere else. Their commands are only read to reject them.
import { possibleCommands } from "@/lib/core/shell/commands";
import { quoteWords } from "@/lib/core/shell/plain-words";
import { head } from "@/lib/text/format";
import { isObject } from "@/lib/values/json";

const RUNNER =
  /(?:^|_)(?:power_?shell|pwsh|bash|zsh|shell|terminal|repl|exec|ssh)$|^(?:cmd|sh|monitor|execute|run)$|(?:^|_)(?:run|exec|execute|start)_(?:\w+_)?(?:command|cmd|script|code|process|cell)s?$|write_stdin$/;
const COMMAND_FIELD = /^(?:commands?|cmd|command_?line|script)$/i;
const MAX_CHARS = 16_384;

/** By its name, or for a tool of an MCP server by the last part of its name. */
export function isCommandRunner(tool: string): boolean {
  const name = tool.split("__").at(-1) ?? "";
  return RUNNER.test(name.replace(/(?<=[a-z])(?=[A-Z])|[-.]/g, "_").toLowerCase());
}

/** The command lines in a tool's input. Null if neither its name nor its input says that it runs any. */
export function linesRunBy(tool: string, input: unknown): string[] | null {
  const fields = Object.entries(isObject(input) ? input : {}).filter(([key]) => COMMAND_FIELD.test(key));
  if (fields.length === 0 && !isCommandRunner(tool)) return null;
  return (isObject(input) ? fields.map(([, value]) => value) : [input]).flatMap((value) => {
    const texts = [value].flat().filter((one) => typeof one === "string");
    // A list may be the words of one command, or a command each.
    return (Array.isArray(value) ? [quoteWords(texts), texts.join("\n")] : texts).map((line) => head(line, MAX_CHARS));
  });
}

/** The words of each command that such a line may run, in lower case, as PowerShell and cmd ignore it. */
export function looseCommands(line: string): string[][] {
  const lower = line.toLowerCase();
  const pieces = lower.split(/[;|&\r\n(){}]/).map((piece) => piece.match(/"[^"]*"|'[^']*'|\S+/g) ?? []);
  const unquoted = pieces.map((words) => words.map((word) => word.replace(/["']/g, "")));
  return [...possibleCommands(lower), ...unquoted].map(([program = "", ...args]) => [
    program.replaceAll("\\", "/").replace(/\.(?:exe|cmd|bat)$/, ""),
    ...args,
  ]);
}
