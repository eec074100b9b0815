import { head } from "@/lib/text/format";

// Patterns see only the start of a line, so none of them can run long.
const LINE_LENGTH = 300;

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => head(line, LINE_LENGTH).trim())
    .filter(Boolean);
}

/** Without the tags that a harness puts around an error. */
export const withoutTags = (line: string): string => line.replace(/<\/?\w{0,20}(?:error|output|stderr)>/g, "");

export const anyOf = (patterns: RegExp[], flags = ""): RegExp =>
  new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);

/** The number in front of a line of a listing or of a code frame. */
export const LISTED = /^(?:[>|!] ?)?\s{0,8}(?:Line )?\d{1,7}(?: ?[:|│█→]|\t|$)/;
const SOURCE_CODE =
  /^(?:(?:raise|throw|except|catch|def|class|import|from|return|if|print|at)\b|logg\w{1,3}\.|File "|\/\/|\* )/;

/** Something that a program said, as opposed to code that it showed. */
export const isMessage = (line: string): boolean => !LISTED.test(line) && !SOURCE_CODE.test(line);

export const EXIT_CODE = /\b(?:exit(?:ed with)?[ _]?(?:code|status)|return[ _]?code)[>:= ]{1,3}(-?\d{1,3})\b/i;
export const isExitCode = (line: string): boolean => line.length <= 60 && EXIT_CODE.test(line);
export const EXCEPTION =
  /^(?:E {1,8}|Uncaught )?(?:[\w.$]{0,80}(?:Error|Exception)(?: \[\w{1,40}\])?(?::|$)|(?:[a-z_]\w{0,40}\.){2,8}[A-Z][a-z]\w{1,60}: )/;

/** A line that only a crash or a refusal prints, by the forms that programs share. */
export const ERROR_LINE = anyOf([
  EXCEPTION,
  // "error" as a label, after nothing, one word or a place
  /(?:^(?:\S{1,40} )?|: )(?:(?:[Ff]atal|Parse) error|[Ee]rror|ERROR|ERR!|fatal|FATAL|panic)(?:[:!]|\[\w{1,9}\]| (?:in|at|code) | [A-Z]{0,2}\d)/,
  // The system's own complaints, after the name of a program
  /: (?:\*\*\*|\(\d{1,3}\) |(?:command )?not found|No such file|Permission denied|[Cc]onnection refused|(?:[Cc]annot|[Cc]an't|[Cc]ould not|[Uu]nable to|[Ff]ailed to|invalid|unrecognized) )/,
  /\bTraceback \(most recent call last\)|^(?:Exception in thread|Segmentation fault|Killed$|npm ERR!|npm error|! [A-Z]|\S{1,200}\.go:\d{1,6}:\d{1,4}: )|\((?:core dumped|[\w:]{1,80}Error)\)|\b(?:panicked at|syntax error|timed out|ECONNREFUSED)\b/,
]);

const FAILED_CHECK = anyOf([
  // A count of failures, and a mark of one
  /(?<![\w.])[1-9]\d{0,5} (?:tests? )?fail(?:ed|ing)\b|(?:^Found|,|\() ?[1-9]\d{0,5} (?:failure|error|exception)s?\b|(?:\bFail(?:ed|ures):|^[#ℹ] fail) {1,9}[1-9]/,
  /^(?:--- |\[ {0,3})?FAIL(?:ED|URES?)?\b|^[❌✗✘]|^\W{0,3}(?:[Tt]ests?|TESTS?|BUILD|Build)\b.{0,60}(?: FAIL| failed(?:[:!.]|$))|\berror TS\d/,
]);

/** Words of a pass, or of a job carried out. */
export const ACKNOWLEDGED =
  /\b(?:ok|pass(?:ed|es|ing)?|success\w{0,5}|correct(?:ly)?|works|done|fixed|built|compiled|wrote|written|saved|generated|created|updated|deleted|added|sent|accepted|queued|recorded|logged)\b|[✓✔✅]/i;

/** A checking tool's own word that something failed. */
export const showsFailedCheck = (lines: string[]): boolean =>
  lines.some((line) => FAILED_CHECK.test(line) && isMessage(line));
