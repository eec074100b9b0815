import { describeFailure } from "./describe-failure";
import { digest, fingerprint } from "./fingerprint";
import { canonical, unwrapJson } from "./json";
import { anyOf, EXIT_CODE, linesOf } from "./output-lines";
import { readsOnly } from "./read-command";
import { readResult } from "./read-result";
import { readShape } from "./read-shape";
import { readWaiting } from "./read-waiting";
import { showsFailure } from "./shows-failure";
import { splitShell } from "./split-shell";
import type { CallShape, Failure, Step, ToolCall } from "./step";
import { withoutFrame } from "./without-frame";

export { readShape };

/** Fields that a model rewords from call to call without changing what the call does. */
const COMMENTARY =
  /^(?:description|explanation|justification|reason|reasoning|taskprogress|timeout|timeoutms|yieldtimems)$/;
const NO_MATCH = anyOf(
  [
    /\b(?:no|0|zero) (?:\w{1,12} )?(?:match|matches|results?|files?|hits|items|records|documents)\b/,
    /\bnothing (?:was )?found|\b(?:was|were) not found|\b(?:did|could) not (?:match|return|find) (?:any|the)/,
    /^(?:\[\]|\{\}|null|none)$|^\{ ?"\w{1,20}": ?\[\]\}|"(?:results|matches|hits|items|filenames)": ?\[\]/,
  ],
  "i",
);

const isExitCode = (line: string) => line.length <= 60 && EXIT_CODE.test(line);

function isEmptyHanded(shape: CallShape, lines: string[]): boolean {
  // A search made from a program, or by a tool whose name does not tell, is known by its reply alone.
  if (!shape.searches) return lines.length <= 6 && lines.some((line) => /\bno (?:search )?results found/i.test(line));
  if (lines.every(isExitCode)) return true;
  if (shape.command?.endsWith(" --version")) return lines.some((line) => line.endsWith(" not found"));
  const isHit = (line: string) => /^(?:[\w./-]{1,200}:)?\d{1,7}:|^[\w./-]{1,200}\.\w{1,8}:/.test(line);
  return lines.length <= 5 && !lines.some(isHit) && lines.some((line) => NO_MATCH.test(line));
}

function isWholeSuite(shape: CallShape, lines: string[]): boolean {
  if (shape.kind !== "run" || /\w[./:]\w/.test(shape.action)) return false;
  return lines.slice(-8).some((line) => /\b[1-9]\d{0,5} pass(?:ed|ing)\b|^OK\b|^ok\s|^[#ℹ] fail 0/.test(line));
}

/** In `sed -i … && grep …`, it may be the look afterwards that failed. */
function failedAfterWriting({ command }: CallShape, failure: Failure | null): boolean {
  if (failure?.isCheck) return true;
  const last = splitShell(command ?? "").at(-1);
  const [program = ""] = last?.words ?? [];
  if (!last || last.writesTo.length > 0 || !readsOnly(program)) return false;
  return !failure?.line || failure.line.startsWith(`${program}: `);
}

/** Some harnesses report an edit by its path alone, and some traces hold no more than a tool's name. */
function isOpaque(call: ToolCall, shape: CallShape, input: string): boolean {
  if (shape.kind !== "edit" || shape.command !== null) return input === "" && call.output === undefined;
  return /^(?:\{(?:\w{1,20}: )?\})?$/.test(input.replace(shape.path ?? "", ""));
}

export function readStep(call: ToolCall): Step {
  const shape = readShape(call.tool, call.input);
  const input = shape.command?.trim() ?? canonical(unwrapJson(call.input), COMMENTARY);
  const result = readResult(call.output);
  const output = withoutFrame(result.text, shape.command);
  const lines = linesOf(output);

  const reportedOk = call.exitCode ? false : (call.ok ?? (call.exitCode === 0 ? true : null));
  // A file that holds {"error": …} was still read.
  const isSettled = reportedOk === false || (reportedOk && shape.kind === "read" && shape.path !== null);
  const ok = isSettled ? reportedOk : (result.ok ?? reportedOk);
  const failed = ok === false || showsFailure(shape, lines, ok === true);
  const foundNothing = call.output !== undefined && isEmptyHanded(shape, lines);
  const failure = failed && !foundNothing ? describeFailure(shape, output, lines) : null;

  return {
    moment: call.moment,
    tool: call.tool,
    output,
    reportedOk,
    failed,
    // When a command edits and then runs a check, a red check does not undo the edit.
    edited: shape.writes && (!failed || failedAfterWriting(shape, failure)),
    failure,
    callKey: digest(`${call.tool} ${input}`),
    resultKey: fingerprint(output + result.data),
    foundNothing,
    passedSuite: !failed && isWholeSuite(shape, lines),
    waiting: readWaiting(call.tool, shape, lines, failed),
    opaque: isOpaque(call, shape, input) && !failure?.line,
    silent: lines.every(isExitCode),
    // Last, since adding fields after a spread is many times slower.
    ...shape,
  };
}
