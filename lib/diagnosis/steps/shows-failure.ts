import { head } from "@/lib/protocol/text";
import { anyOf, ERROR_LINE, EXCEPTION, EXIT_CODE, isMessage, showsFailedCheck } from "./output-lines";
import type { CallShape } from "./step";

/** An opening so plain that it outweighs a harness that calls every reply a success. */
const PLAIN_REFUSAL = /^(?:<\w{0,12}error>|error(?::| (?:executing|calling|in|while)\b)|failed to )/i;
/** How a reply opens when the call was refused, whatever the tool. */
const REFUSAL = anyOf(
  [
    PLAIN_REFUSAL,
    /(?:^|: )(?:\w{0,40}error|failure|failed|fatal|exception|denied|forbidden|unauthori[sz]ed)(?:[:!.]| (?:to|in|when|while|\w{1,12}ing)\b|$)/,
    /^(?:could not|cannot|can't|unable to|invalid|unknown (?:tool|command|action)|(?:permission|access) denied|incorrect|wrong)\b/,
    /(?:\bnot|n't) (?:been )?(?:granted|allowed|permitted)\b|\b(?:denied|rejected|blocked) by\b|\bfailed with\b/,
    /\b(?:does not exist|no such file|timed out|rate limit(?:ed| exceeded)|too many requests|an error occurred)\b/,
    /^(?:file|directory|path|page) \S{0,200} ?not found|^(?:HTTP\S{0,4} )?[45]\d\d [a-z]/,
  ],
  "i",
);
const NOT_APPLIED = /\bnot (?:been )?applied|\bsyntax error|\bno replacement|\bfailed(?::| to | with )/i;
/** What follows such an opening is a remark on an edit that was made. */
const APPLIED =
  /^(?:(?:the )?(?:file|edit|patch|changes?) (?:was |has been )?)?(?:applied|updated|saved|written|success)/i;

/** The lines that count even if a success was reported. There are more when a pipe or a list hides the exit code. */
const lastWords = ({ command }: CallShape, lines: string[]) => lines.slice(/\||; ?echo/.test(command ?? "") ? -3 : -1);
/** An edit's reply is about the edit, so plain negatives can be trusted there. */
const EDIT_REFUSAL =
  /(?:^|\s)(?:(?:did|could|does|can|was) ?not|not (?:been )?(?:applied|found|unique)|no (?:replacement|match|changes)|failed|rejected|syntax errors?|must)(?![\w/-]|\.\w)/i;

/** What a read returns is someone's text, and may say anything. Only a short reply can be about the read itself. */
function readFailed(shape: CallShape, lines: string[], opening: string, saidOk: boolean): boolean {
  if (lines.length > 5 || /^[\w./-]{1,200}:\d/.test(opening)) return false;
  if (shape.command !== null)
    return !saidOk && (opening.startsWith(`${shape.action}: `) || /^\w{0,4}sh: /.test(opening));
  return saidOk ? shape.path === null && PLAIN_REFUSAL.test(opening) : REFUSAL.test(opening);
}

/** The exit code that some harnesses print before or after the output. */
function printedExitCode(lines: string[]): string | undefined {
  const edges = [...lines.slice(0, 4), ...lines.slice(-6)].filter(isMessage);
  return edges.map((line) => EXIT_CODE.exec(line)?.[1]).findLast(Boolean);
}

/** Whether the output shows a failure that the harness did not report. `saidOk`: it reported a success. */
export function showsFailure(shape: CallShape, lines: string[], saidOk: boolean): boolean {
  const opening = lines[0] !== undefined && isMessage(lines[0]) ? head(lines[0], 160) : "";
  if (shape.kind === "read") return readFailed(shape, lines, opening, saidOk);
  if (shape.kind === "edit" && shape.command === null && APPLIED.test(opening) && !showsFailedCheck(lines))
    return false;
  if (shape.kind !== "run" && saidOk)
    return PLAIN_REFUSAL.test(opening) || (shape.kind === "edit" && NOT_APPLIED.test(opening));

  const exitCode = printedExitCode(lines);
  if (exitCode !== undefined && exitCode !== "0") return true;
  // A pipe into `tail` turns any exit code into 0, so a check's own count outweighs it.
  if (shape.kind !== "other" && showsFailedCheck(lines)) return true;
  if (exitCode === "0") return false;
  if (
    shape.kind === "run" &&
    (saidOk ? lastWords(shape, lines) : lines).some((line) => ERROR_LINE.test(line) && isMessage(line))
  ) {
    return true;
  }
  if (lines.some((line) => line.startsWith("Traceback (most")) && EXCEPTION.test(lines.at(-1) ?? "")) return true;
  return !saidOk && (REFUSAL.test(opening) || (shape.kind === "edit" && EDIT_REFUSAL.test(opening)));
}
