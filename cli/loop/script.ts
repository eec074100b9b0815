import { basename } from "node:path";
import { forEachChild, parse, type SyntaxNode, type Word } from "unbash";
import { isShell, scriptIndex } from "@/lib/core/shell/unwrap";
import { LoopwatchError } from "@/lib/sdk";
import { PLACEHOLDER, TEXT_VARIABLE } from "./feedback";

/** These read their arguments as code, or as the names of variables, which may hold code. */
const EVALUATORS = new Set(["eval", "ssh", "su", "trap", "let", "declare", "typeset", "local", "read", "watch"]);
/** What starts the shell on this machine, with this environment. */
const LAUNCHERS = new Set(["env", "nice", "nohup", "time", "timeout", "caffeinate", "stdbuf", "setsid"]);
const REFERENCE = `\${${TEXT_VARIABLE}}`;
const IN_PART: Record<string, string> = { Literal: `"${REFERENCE}"`, SingleQuoted: `'"${REFERENCE}"'` };

/** The words that a command takes as data: its arguments, and the values that it assigns. */
function dataWords(node: SyntaxNode): Word[] {
  if (node.type === "Assignment") return node.value.type === "Word" ? [node.value] : [];
  if (node.type !== "Command" || !node.name) return [];
  const args = node.args.filter((word) => word.type === "Word");
  const values = [node.name, ...args].map((word) => word.value);
  const program = values.find((value) => value !== "command" && value !== "builtin" && value !== "exec") ?? "";
  if (EVALUATORS.has(basename(program)) || values.includes("ssh")) return [];
  const inner = scriptIndex(values);
  return args.filter((_word, index) => index + 1 !== inner);
}

/** Each stretch of plain text in the script's data, with how a variable is written there. */
function stretchesOf(script: SyntaxNode): { pos: number; end: number; reference: string | undefined }[] {
  const nodes = [script];
  for (const node of nodes) forEachChild(node, (child) => nodes.push(child));
  return nodes.flatMap(dataWords).flatMap((word) =>
    (word.parts ?? [{ type: "Literal" as const, pos: word.pos, end: word.end }]).flatMap((part) => {
      if (part.type !== "DoubleQuoted") return { pos: part.pos, end: part.end, reference: IN_PART[part.type] };
      return part.parts.map(({ type, pos, end }) => ({
        pos,
        end,
        reference: type === "Literal" ? REFERENCE : undefined,
      }));
    }),
  );
}

function refuse(): never {
  throw new LoopwatchError(
    "usage",
    `${PLACEHOLDER} stands in a shell script where it cannot be passed as plain text. Make it a command's argument, ` +
      `as in sh -c 'agent "${PLACEHOLDER}"', or read the file that $LOOPWATCH_FEEDBACK names.`,
  );
}

/**
 * A shell would run whatever the checks printed, so the text never enters a script. There the placeholder becomes a
 * quoted reference to a variable, whose value no shell parses.
 */
export function referInScript(command: string[]): string[] {
  const at = scriptIndex(command);
  const source = command[at];
  if (!source?.includes(PLACEHOLDER)) return command;
  const names = command.slice(0, at).map((word) => basename(word));
  const [first = ""] = names;
  const keepsVariables = isShell(first) || (LAUNCHERS.has(first) && !names.includes("-i"));
  const script = parse(source);
  if (!keepsVariables || names.includes("fish") || script.errors?.length) refuse();
  const stretches = stretchesOf(script);
  const rewritten = source.replaceAll(PLACEHOLDER, (_match, start: number) => {
    const around = stretches.find(({ pos, end, reference }) => reference && pos <= start && start < end);
    const isEscaped = source[start - 1] === "\\" && around?.reference !== IN_PART.SingleQuoted;
    return around?.reference && !isEscaped ? around.reference : refuse();
  });
  return command.with(at, rewritten);
}
