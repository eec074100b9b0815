import { readCheckOutput } from "@/lib/core/checks/read-output";
import { clip } from "@/lib/text/format";
import { digest, fingerprint, withoutDrift } from "./fingerprint";
import {
  anyOf,
  ERROR_LINE,
  EXCEPTION,
  isExitCode,
  isMessage,
  LISTED,
  showsFailedCheck,
  withoutTags,
} from "./output-lines";
import type { CallShape, Failure } from "./step";

/** The line that a code frame points at. */
const POINTED_AT = /^(?:[>!] {1,6}\d{1,7} ?[:|]|\d{1,7}█)/;
/** Lines that describe a failure, once it is known that there is one. */
const TELLING = anyOf(
  [
    /error|exception|fail|fatal|panic|invalid|denied|refused|cannot|could not|unable|not found|no such|timed out/,
    /assert|expected|received|undefined|^E {2}|^not ok|^[✗✕×●]|:\d{1,6}:\d{1,4}:? /,
  ],
  "i",
);
/** Once their line numbers are gone, only their number tells ten equal complaints from nine. */
const COMPLAINT = /^[\w./-]{1,200}\.\w{1,8}:\d{1,7}:(?:\d{1,5}:)? (?!in )/;
/** A count, a share or a score. */
const FIGURE = /(?:^|\s)\d{1,5}(?: [a-z]|\/\d|(?:\.\d{1,9})?%)|[:=] {0,9}-?\d{1,5}(?:\.\d{1,18})?$/i;
/** What an installer prints anew with each go at one failure: the version that was asked for, and how far it has got. */
const INSTALL_DRIFT = /(?<=[a-z\]])(?:[=<>~]=|@[~^]?)\d{1,4}(?:\.\d{1,4}){1,3}|(?<=\.\.\.) \d{1,3}%$/gi;
/** Lines that announce a failure without saying what it is. */
const BANNER = /^Traceback|^\W{0,3}(?:errors?|failures?)\W{0,3}$|^[=_-]{4}|warning|see above|^npm (?:ERR!|error) code/i;

/** The one line to show a person: an error with its message, else whatever speaks of failure, else the first line. */
function headlineOf(lines: string[]): string {
  const said = lines.filter((line) => isMessage(line) && !BANNER.test(line));
  const errors = said.filter((line) => ERROR_LINE.test(line));
  // Python prints the cause last; most other tools print it first.
  const error = lines.some((line) => line.startsWith("Traceback")) ? errors.at(-1) : errors[0];
  return error ?? said.find((line) => TELLING.test(line)) ?? said[0] ?? lines[0] ?? "";
}

/** An error without its particulars: who says it, what is quoted, paths, numbers and plurals. */
const gistOf = (line: string) =>
  withoutDrift(line)
    .replace(/^(?:[a-z\d_./-]{1,100}: ){1,3}/, "")
    .replace(/`[^`]*(?:`|$)|"[^"]*"|(?<!\w)'[^']*'/g, "_")
    .split(" ")
    .map((word) => (/[/\d]|\w\.\w/.test(word) ? "_" : word.replace(/s$/, "")))
    .join(" ");

/** The lines by which two failures are the same or not. */
function substanceOf(lines: string[], headline: string, isCounted: boolean): string[] {
  const pointedAt = lines.filter((line) => POINTED_AT.test(line));
  // A crash is its exception. What was printed on the way there changes with each debugging line.
  const isCrash = !isCounted && EXCEPTION.test(headline) && !/assert|^Error/i.test(headline) && /: \S/.test(headline);
  // The outermost frame is the agent's own script, which it may rewrite under any name.
  const thrownIn =
    lines
      .filter((line) => line.startsWith('File "'))
      .slice(1)
      .at(-1) ??
    lines.find((line) => /^File ".{1,250}, in [^<]/.test(line)) ??
    [];
  if (isCrash) return [...lines.filter((line) => EXCEPTION.test(line)), ...pointedAt].concat(thrownIn);
  // From a tool that nobody here knows, any figure may be the one that shows progress.
  const told = lines.filter(
    (line) => isMessage(line) && (TELLING.test(line) || (!isCounted && FIGURE.test(withoutDrift(line)))),
  );
  return told.some((line) => TELLING.test(line)) ? [...told, ...pointedAt] : lines;
}

export function describeFailure(shape: CallShape, output: string, all: string[]): Failure {
  // A tool of the user's own, such as a grader, may be a check too. A turn that called no tool is none.
  const isOwnTool = shape.kind === "other" && !shape.aside && shape.action !== "";
  const isCheck = shape.kind === "run" || isOwnTool || showsFailedCheck(all);
  const reading = isCheck ? readCheckOutput(output) : null;
  // A refusal says why at the top. Below that, it tends to quote the call back.
  const lines = all.filter((line) => !isExitCode(line)).slice(0, isCheck ? undefined : 4);
  const line = headlineOf(lines);
  const failing = reading?.failing ?? [];
  const steady = lines.map((each) => each.replace(INSTALL_DRIFT, ""));
  const substance = substanceOf(steady, line, failing.length > 0 || showsFailedCheck(lines)).map((each) =>
    withoutDrift(each.replace(LISTED, "")),
  );
  // Tests that run in parallel report in any order.
  const complaints = isCheck && !reading ? lines.filter((each) => COMPLAINT.test(each)).length : 0;
  const key = fingerprint([...new Set([...failing, ...substance]), complaints].sort().join("\n"));
  const ranTests = reading?.kind === "tests" && !reading.blocked;
  // A first line that names no error may be a heading that every output has.
  const opening = TELLING.test(line) || line.length > 40 ? [line] : lines.slice(0, 4);
  return {
    key,
    tests: ranTests && failing.length > 0 ? digest(`${failing.toSorted()} ${reading.passed}`) : null,
    // Different tests fail in much the same words, and are not one error for that.
    gist: ranTests || (failing.length > 0 && !reading?.blocked) ? key : digest(opening.map(gistOf).join("\n")),
    line: clip(withoutTags(line).replace(/\s+/g, " "), 160),
    isCheck,
    test: ranTests ? (failing[0] ?? null) : null,
    count: reading && !reading.blocked ? reading.failed || null : null,
  };
}
