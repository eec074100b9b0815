import { head } from "@/lib/protocol/text";

// Patterns see only the start of a line, so none of them can run long.
const LINE_LENGTH = 300;

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => head(line, LINE_LENGTH).trim())
    .filter(Boolean);
}

export const anyOf = (patterns: RegExp[], flags = ""): RegExp =>
  new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);

/** The number in front of a line of a listing or of a code frame. */
export const LISTED = /^(?:[>|!] ?)?\s{0,8}(?:Line )?\d{1,7}(?: ?[:|│█→]|\t|$)/;
const SOURCE_CODE =
  /^(?:(?:raise|throw|except|catch|def|class|import|from|return|if|print|at)\b|logg\w{1,3}\.|File "|\/\/|\* )/;

/** Something that a program said, as opposed to code that it showed. */
export const isMessage = (line: string): boolean => !LISTED.test(line) && !SOURCE_CODE.test(line);

export const EXIT_CODE = /\b(?:exit(?:ed with)?[ _]?(?:code|status)|return[ _]?code)[>:= ]{1,3}(-?\d{1,3})\b/i;
export const EXCEPTION = /^(?:E {1,8}|Uncaught )?[\w.$]{0,80}(?:Error|Exception)(?: \[\w{1,40}\])?(?::|$)/;

/** A line that only a crash or a refusal prints. */
export const ERROR_LINE = anyOf([
  EXCEPTION,
  /^(?:error|fatal|panic|ERROR|FATAL)(?:\[\w{1,9}\])?[:!]/,
  /^(?:Traceback \(most|Exception in thread|Segmentation fault|npm ERR!|npm error|curl: \(\d|make.{0,6}: \*\*\*)/,
  /:\d{1,6}: (?:fatal )?error\b|\berror TS\d|\bpanicked at\b/,
  /: (?:command not found|not found|No such file or directory|Permission denied)/,
  /[Cc]onnection refused|\bECONNREFUSED\b/,
  // Compilers and interpreters, by the forms that they share
  /^(?:│ |[\w./+-]{1,40}:? )?(?:(?:[Ff]atal|Parse) error|Error|ERROR)(?::| (?:in|at) | \d)|^[\w./+-]{1,40}: (?:fatal )?error:/,
  /\(\d{1,6},\d{1,4}\): error\b|^\S{1,200}\.go:\d{1,6}:\d{1,4}: |\((?:\w{1,40}::)?\w{1,40}Error\)|^! [A-Z]\w{1,20} /,
  /^[a-z_][\w.]{1,80}\.(?:exceptions|errors)\.[A-Z]\w{1,60}: |\bsyntax error\b|\bAssertion .{1,200} failed/,
  /\(core dumped\)|^Killed$|\bis not recognized as\b|^(?:\w{1,12} ){1,2}timed out\b/,
  /^[\w./-]{1,40}: (?:[Cc]annot|[Cc]an't|[Cc]ould not|[Uu]nable to|[Ff]ailed to|invalid|unrecognized) /,
]);

const FAILED_CHECK = anyOf([
  /(?<![\w.])[1-9]\d{0,5} (?:tests? )?(?:failed|failing)\b/,
  /^(?:--- |\[ {0,3})?FAIL(?:ED|URES?)?\b|\b(?:BUILD|Build) FAIL|^[#ℹ] fail [1-9]/,
  /, [1-9]\d{0,5} (?:failures?|exceptions?)\b|\bFail(?:ed|ures): {1,9}[1-9]\d{0,5}(?:[,.]|$)/,
  /^(?:[❌✗✘]|\W{0,3}(?:[Tt]ests?|TESTS?)\b.{0,60} (?:FAIL(?:ED)?\b|failed(?:[:!.]|$))|Wrong answer\b)/,
  /^Found [1-9]\d{0,5} errors?\b|\berror TS\d|\bproblems? \([1-9]\d{0,5} error/,
]);

export const GOOD_NEWS = /\b(?:ok|pass(?:ed|es|ing)?|success\w{0,5}|correct(?:ly)?|works|done|fixed)\b|[✓✔✅]/i;
/** Words of a pass, or of a job carried out. */
export const ACKNOWLEDGED = anyOf(
  [
    GOOD_NEWS,
    /\b(?:built|compiled|wrote|written|saved|generated|created|updated|deleted|added|sent|accepted|queued|recorded|logged)\b/,
  ],
  "i",
);

/** A checking tool's own word that something failed. */
export const showsFailedCheck = (lines: string[]): boolean =>
  lines.some((line) => FAILED_CHECK.test(line) && isMessage(line));
