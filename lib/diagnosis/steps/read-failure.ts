import { clip, head } from "@/lib/protocol/text";
import { digest, fingerprint, withoutDrift } from "./fingerprint";
import type { CallShape, Failure } from "./step";

// Patterns see only the start of a line, so none of them can run long.
const LINE_LENGTH = 300;

/** A line of a numbered listing or of a code frame. */
const LISTED = /^(?:[>|!] ?)?\s{0,8}(?:Line )?\d{1,7}(?: ?[:|│█→]|\t|$)/;
/** The line that a code frame points at. */
const POINTED_AT = /^(?:[>!] {1,6}\d{1,7} ?[:|]|\d{1,7}█)/;
const SOURCE_CODE =
  /^(?:raise|throw|except|catch|def|class|import|from|return|if|print|logg\w{1,3}\.|at |File "|\/\/|\* )\b/;
const EXIT_CODE = /\b(?:exit(?:ed with)?[ _](?:code|status)|return ?code)[>:= ]{1,3}(-?\d{1,3})\b/i;

/** A tool's own count of what failed. Even a zero exit code, which a pipe can cause, does not outweigh it. */
const FAILED_CHECK =
  /(?<![\w.])[1-9]\d{0,5} (?:tests? )?(?:failed|failing)\b|^(?:--- )?FAIL(?:ED)?\b|\bBUILD FAIL|^Found [1-9]\d{0,5} errors?\b|\berror TS\d|^(?:#|ℹ) fail [1-9]/;
/** A line that only a crash or a refusal prints. */
const ERROR_LINE =
  /^(?:E {1,8}|Uncaught )?[\w.$]{0,80}(?:Error|Exception)(?: \[\w{1,40}\])?(?::|$)|^(?:error|fatal|panic|ERROR|FATAL)(?:\[\w{1,9}\])?[:!]|^Traceback \(most|^npm (?:ERR!|error)|:\d{1,6}: (?:fatal )?error\b|^make.{0,6}: \*\*\*|^Segmentation fault|^Exception in thread|: (?:command not found|No such file or directory|Permission denied|not found)|^curl: \(\d|\bpanicked at\b|[Cc]onnection refused|\bECONNREFUSED\b/;
/** How a reply opens when the call was refused, whatever the tool. */
const REFUSAL =
  /(?:^|: |<\w{0,12})(?:error|failure|failed|fatal|exception|invalid|denied|forbidden|unauthori[sz]ed)(?:[:>!.]| (?:to|in|when|while|executing|calling|reading|editing)\b|$)|^(?:could not|cannot|can't|unable to|invalid|unknown (?:tool|command|action)|permission denied|access denied)\b|\b(?:does not exist|no such file|timed out|rate limit(?:ed| exceeded)|too many requests|an error occurred)\b/i;
/** An edit's reply is short and about the edit, so plain negatives can be trusted there. */
const EDIT_REFUSAL =
  /\b(?:(?:did|could|does|can|was) ?not|not (?:been )?(?:applied|found|unique)|no (?:replacement|match|changes)|failed|rejected|syntax errors?|must)\b/i;
/** Lines that describe a failure, once it is known that there is one. */
const TELLING =
  /error|exception|fail|fatal|panic|invalid|denied|refused|cannot|could not|unable|not found|no such|undefined|timed out|assert|expected|received|^E {2}|^not ok|^[✗✕×●]|:\d{1,6}:\d{1,4}:? /i;
const BANNER = /^Traceback|^\W{0,3}(?:error|failures?|errors)\W{0,3}$|^[=_-]{4}|warning/i;

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => head(line, LINE_LENGTH).trim())
    .filter(Boolean);
}

const isProse = (line: string) => !LISTED.test(line) && !SOURCE_CODE.test(line);

export const countsFailures = (lines: string[]): boolean =>
  lines.some((line) => FAILED_CHECK.test(line) && isProse(line));

/** Whether the output shows a failure that the harness did not report. */
export function showsFailure(shape: CallShape, lines: string[], reportedOk: true | null): boolean {
  const opening = lines[0] ?? "";
  // What a read returns is someone's text, and may say anything. Only a short reply can be about the read itself.
  if (shape.kind === "read") {
    const isReply = lines.length <= 3 && !/^[\w./-]{1,200}:\d/.test(opening) && isProse(opening);
    const isShellError = opening.startsWith(`${shape.action}: `) || /^(?:ba|z)?sh: /.test(opening);
    if (shape.command !== null) return reportedOk === null && isReply && isShellError;
    return reportedOk === null && isReply && REFUSAL.test(head(opening, 120));
  }

  const edges = lines.length > 10 ? [...lines.slice(0, 4), ...lines.slice(-6)] : lines;
  const exitCode = edges.map((line) => (isProse(line) ? EXIT_CODE.exec(line)?.[1] : undefined)).findLast(Boolean);
  if (exitCode !== undefined && exitCode !== "0" && (shape.kind === "run" || reportedOk === null)) return true;
  if (shape.kind !== "other" && (shape.kind === "run" || reportedOk === null) && countsFailures(lines)) return true;
  if (exitCode === "0") return false;
  if (shape.kind === "run" && lines.slice(-3).some((line) => ERROR_LINE.test(line))) return true;
  if (reportedOk) return false;

  if (isProse(opening) && REFUSAL.test(head(opening, 120))) return true;
  if (shape.kind === "edit") return isProse(opening) && EDIT_REFUSAL.test(head(opening, 160));
  return shape.kind === "run" && lines.some((line) => ERROR_LINE.test(line) && isProse(line));
}

/** The one line to show a person: an error with its message, else whatever speaks of failure, else the first line. */
function headlineOf(lines: string[], telling: string[]): string {
  const worded = telling.filter((line) => !BANNER.test(line) && !LISTED.test(line));
  const errors = worded.filter((line) => ERROR_LINE.test(line));
  // Python prints the cause last; most other tools print it first.
  const error = lines.some((line) => line.startsWith("Traceback")) ? errors.at(-1) : errors[0];
  return error ?? worded[0] ?? lines.find((line) => !BANNER.test(line) && !EXIT_CODE.test(line)) ?? lines[0] ?? "";
}

/** An error with its particulars taken out: what is quoted, paths and numbers. */
const gist = (line: string) =>
  withoutDrift(line)
    .replace(/`[^`]*(?:`|$)|"[^"]*"|(?<!\w)'[^']*'/g, "_")
    .split(" ")
    .map((word) => (/[/\d]|\w\.\w/.test(word) ? "_" : word))
    .join(" ");

export function describeFailure(shape: CallShape, lines: string[]): Failure {
  const isCheck = shape.kind === "run" || countsFailures(lines);
  // A refusal says why at the top. Below that, it tends to quote the call back.
  const told = isCheck ? lines : lines.slice(0, 4);
  const telling = told.filter((line) => POINTED_AT.test(line) || (TELLING.test(line) && isProse(line)));
  const details = telling.filter((line) => !EXIT_CODE.test(line)).map((line) => line.replace(LISTED, ""));
  const line = headlineOf(
    told,
    telling.filter((each) => !EXIT_CODE.test(each)),
  );
  const described = details.length > 0 ? details : told.map((each) => each.replace(LISTED, ""));
  return {
    key: fingerprint([...new Set(described)].join("\n")),
    gist: digest(gist(line)),
    line: clip(line, 160),
    isCheck,
    tests: [],
    count: null,
  };
}
