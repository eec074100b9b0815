import { head } from "@/lib/text/format";
import { anyOf } from "./output-lines";

const EDGE_LINES = 10;

/** Lines that a harness or a terminal puts around every output. They say nothing of this one, and many drift. */
const FRAME = anyOf(
  [
    /^<\/?[\w-]{1,30}>$/,
    /^\w{1,20}(?: \w{1,20})?: \((?:none|empty|root)\)$/,
    /^(?:\w{1,12} ){0,2}(?:output|observation|result|screen|logs|stdout|stderr):$|^\[.{1,200}\] result:$/,
    /^[[(]?(?:\w{1,12} ){0,2}(?:directory|cwd|open file|interpreter|wall time|token count|chunk id|pgid|pids?): /,
    /^(?:\(\w{1,30}\) )?(?:[\w.-]{1,40}@[\w.-]{1,64}:\S{0,200}|bash-[\d.]{0,6})[$#]$/,
    // What is left of a budget
    /\byou have \d{1,9} (?:steps?|turns?|iterations?|tokens) (?:left|remaining)\b|^\W{0,3}token usage: /,
  ],
  "i",
);
/** A harness's note to the model, added after the output. */
const NOTE = /^<([a-z]{1,20}[_-](?:details|reminder|info|warning))>/;

function withoutClosingNote(lines: string[]): string[] {
  const start = lines.findLastIndex((line) => NOTE.test(line));
  const tag = NOTE.exec(lines[start] ?? "")?.[1];
  return start > 0 && lines.at(-1)?.endsWith(`</${tag}>`) ? lines.slice(0, start) : lines;
}

/** What the tool itself printed. A terminal also echoes the command, bare or after a prompt. */
export function withoutFrame(text: string, command: string | null): string {
  const typed = command?.trim() ?? "";
  const unechoed = typed !== "" && `${text}\n`.startsWith(`${typed}\n`) ? text.slice(typed.length) : text;
  const isEcho = (line: string) =>
    typed !== "" && line.endsWith(typed) && /(?:[$#>]|^Command:) $/.test(line.slice(0, -typed.length));
  const lines = withoutClosingNote(unechoed.trimEnd().split("\n"));
  return lines
    .map((line, index) => {
      if (index >= EDGE_LINES && index < lines.length - EDGE_LINES) return line;
      const start = head(line, 300).trim();
      const labelled = command === null ? line : line.replace(/^(?:Output|Stdout|Stderr): /, "");
      return FRAME.test(start) || isEcho(start) ? null : labelled;
    })
    .filter((line) => line !== null)
    .join("\n");
}
