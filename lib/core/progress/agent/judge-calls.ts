// How each check of a command line ended: by what a reader finds in the output, else by the exit code, else by its last words.

import { findMissing } from "@/lib/core/checks/missing";
import { type CheckReading, readCheckOutput } from "@/lib/core/checks/read-output";
import { has, plainLines } from "@/lib/core/checks/shared/lines";
import type { CheckCall } from "./find-calls";

export interface Judged {
  call: CheckCall;
  /** Null where the step does not show. */
  ok: boolean | null;
  /** Empty for all but the one check that the output is about. */
  output: string;
  /** Nothing of its output was cut or filtered. */
  whole: boolean;
}

const CLOSING_LINES = 6;
const RESULT_LINES = 12;
/** For senders that give no `status`, and for a command that was mistyped or killed. */
const NO_RESULT =
  /running (?:in (?:the )?background|with session)|^(?:error: )?command timed out|^Exit code (?:124|13[07]|143)$|\bcd:.*no such file|tool use was rejected|unknown (?:flag|option)|unrecognized (?:option|arguments)/i;
const ENDS_BADLY =
  /\bexit(?:ed|ing)?(?: with)?(?: (?:code|status))?[ :=]+[1-9]|\b(?:task|command|script|build) failed|ELIFECYCLE|\*\*\* .*Error \d/i;
const ENDS_WELL = /\bexit(?:ed)?(?: with)?(?:[ _](?:code|status))?[ :=]+0$/i;
const FAILURE =
  /^\W*(?:FAIL|not ok )|\b[1-9]\d* (?:failed|failing|failures?)\b| failed(?:$| with status)|: (?:command )?not found/;
/** A passing test may log any of these, so for tests they count only where all of the output is seen. */
const ERROR = /(?:^|\s)error(?:$|[:[ ])|\b[1-9]\d* (?:errors?|issues?)\b|^\S+\.\w+:\d+:\d+: (?!warning|note)/i;
const SUCCESS =
  /\b(?:success\w*|succeeded|passed|ok|done|finished|completed?|built in|(?:no|0) (?:issues|errors|problems))\b/i;
const SEARCH_FOR_ERRORS = /^(?:error|fail|warn)\w*(?::| ts)?$/i;
/** What a task runner or a harness prints around a command that prints nothing. */
const BANNER = /^(?:\[\S+\] )?[>$] |^\(.*no output\)$|^Exit code \d+$/i;

export const isSilent = (output: string) => plainLines(output).every((line) => line === "" || BANNER.test(line));

function isWhole({ view }: CheckCall, output: string): boolean {
  return "lines" in view ? output.trimEnd().split("\n").length < view.lines - 1 : view.through === "nothing";
}

/** Task runners print a task's name as they start it, so the last one named is the last that ran. */
function lastStarted(calls: CheckCall[], output: string): CheckCall | undefined {
  const isNamed = ({ scope }: CheckCall) =>
    plainLines(output).some((line) => BANNER.test(line) && line.includes(scope.runner.split(" ").at(-1) ?? ""));
  return calls.findLast(isNamed) ?? calls[0];
}

function readerOf(calls: CheckCall[], reading: CheckReading, output: string): CheckCall | undefined {
  const sameKind = calls.filter(({ scope }) => scope.kind === reading.kind);
  const candidates = sameKind.length > 0 ? sameKind : calls;
  return reading.failed ? lastStarted(candidates, output) : candidates.at(-1);
}

/** `lineOk` is what the harness said of the whole line. `line` is the command line itself. */
export function judgeCalls(calls: CheckCall[], line: string, output: string, lineOk: boolean | null): Judged[] {
  const all = plainLines(output).filter((one) => one !== "");
  const closing = all.slice(-CLOSING_LINES);
  const found = readCheckOutput(output);
  // A check ends with its result. A terminal's history, or a log, goes on after it.
  const endsWithResult = () => found?.sure && readCheckOutput(all.slice(-RESULT_LINES).join("\n"))?.sure;
  const reading = calls.some(({ named }) => named) || endsWithResult() ? found : null;
  const read = reading ? readerOf(calls, reading, output) : undefined;
  // In `lint | tail; test | tail`, a bad ending that comes before the tests' result is the linter's.
  const [readAt, badAt] = [read ? calls.indexOf(read) : 0, all.findLastIndex((one) => ENDS_BADLY.test(one))];
  const afterBad = all.slice(badAt + 1).join("\n");
  if (readAt > 0 && badAt >= 0 && !reading?.failed && readCheckOutput(afterBad)?.sure) {
    return [
      ...judgeCalls(calls.slice(0, readAt), line, all.slice(0, badAt + 1).join("\n"), null),
      ...judgeCalls(calls.slice(readAt), line, afterBad, lineOk),
    ];
  }
  const exitedWell = (call: CheckCall) => call.failsLine && lineOk === true;
  const complains = (call: CheckCall) =>
    has(all, FAILURE) || ((call.scope.kind !== "tests" || isWhole(call, output)) && has(all, ERROR));
  const endedBadly = (call: CheckCall) =>
    (call.failsLine && call.last && lineOk === false) || (!exitedWell(call) && has(closing, ENDS_BADLY));

  /** The check that failed. Null if something went wrong that says nothing of the work. */
  function findCulprit(): CheckCall | null | undefined {
    if (reading?.failed) return read;
    if (!reading?.passed && has([...all.slice(0, CLOSING_LINES), ...closing], NO_RESULT)) return null;
    const absent = reading ? undefined : findMissing(all)?.name;
    const notInstalled = calls.find(({ named, scope }) => named && scope.runner.split(" ")[0] === absent);
    if (notInstalled) return notInstalled;
    if (absent && line.split(/[\s;&|]+/).includes(absent) && calls.every(({ name }) => !name.includes(absent)))
      return null;
    // A bad exit with no test run means a wrong selection.
    if (read && reading?.passed === 0 && (endedBadly(read) || !isWhole(read, output))) return null;
    // A program that is no check by name may fail for reasons of its own.
    if (read?.last && endedBadly(read)) return read.named ? read : null;
    if (read?.last) return undefined;
    const suspects = calls.slice(read ? calls.indexOf(read) + 1 : 0).filter((call) => call.named && !exitedWell(call));
    const hasFailed = (call: CheckCall) =>
      endedBadly(call) || (!reading && complains(call) && !has(closing, ENDS_WELL));
    return suspects.some(hasFailed) ? lastStarted(suspects, output) : undefined;
  }

  function hasPassed(call: CheckCall): boolean {
    const { view, scope } = call;
    // Results that come one by one, with no total, say nothing of those that `head` cut off.
    if (call === read) return view.through !== "head" || isWhole(call, output) || reading?.passed !== null;
    if (!call.named) return false;
    if (exitedWell(call)) return !has(closing, ENDS_BADLY);
    if (has(closing, ENDS_WELL) || (read && call.gatesNext && calls.indexOf(call) < calls.indexOf(read))) return true;
    if (complains(call)) return false;
    if (view.through === "grep") {
      return scope.kind !== "tests" && isSilent(output) && view.words.every((word) => SEARCH_FOR_ERRORS.test(word));
    }
    if (lineOk === false) return false;
    // Compilers and linters pass in silence. A test runner says so.
    if (scope.kind === "tests") return isWhole(call, output) && has(closing, SUCCESS);
    return (isWhole(call, output) && lineOk === true) || (view.through !== "head" && has(closing, SUCCESS));
  }

  const culprit = findCulprit();
  const outcomeOf = (call: CheckCall, index: number) => {
    if (culprit === undefined) return hasPassed(call) || null;
    if (call === culprit) return false;
    return (culprit !== null && call.gatesNext && index < calls.indexOf(culprit)) || null;
  };
  const speaker = culprit ?? read ?? calls.at(-1);
  return calls.map((call, index) => ({
    call,
    ok: outcomeOf(call, index),
    output: call === speaker ? output : "",
    whole: isWhole(call, output),
  }));
}
