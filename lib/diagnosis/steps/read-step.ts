import { head } from "@/lib/protocol/text";
import { digest, fingerprint } from "./fingerprint";
import { canonical, unwrapJson } from "./json";
import { describeFailure, linesOf, showsFailure } from "./read-failure";
import { readResult } from "./read-result";
import { readShape } from "./read-shape";
import type { CallShape, Step, ToolCall } from "./step";

export { readShape };

/** Fields that a model rewords from call to call without changing what the call does. */
const COMMENTARY = /^(?:description|explanation|justification|reason|reasoning|timeout|timeoutms|yieldtimems)$/;
const NOTHING =
  /\b(?:no|0|zero) (?:\w{1,12} )?(?:match|matches|results?|files?|hits|items|records|documents)\b|\bnothing (?:was )?found|\b(?:was|were) not found|\bdid not (?:match|return) any|^(?:\[\]|\{\}|null|none)$|^\{ ?"\w{1,20}": ?\[\]/i;
const POLLING_CALL =
  /(?:\b|_)(?:sleep|wait|poll|watch|tail|logs|stdin|health|ping|checks|(?<!git )status|ps)(?:\b|_)|output$/i;
const STILL_GOING =
  /\b(?:pending|queued|in[ _-]progress|(?:still|is) running|waiting|not ready|no new)\b|\W{2}running\b|^running\b/i;

function isPoll(tool: string, shape: CallShape, lines: string[], failed: boolean): boolean {
  if (shape.writes) return false;
  if (POLLING_CALL.test(shape.command === null ? tool : (head(shape.command, 300).split(/\| ?tail/)[0] ?? "")))
    return true;
  if (failed) return false;
  return lines.length === 0 ? !shape.searches : lines.length <= 12 && lines.some((line) => STILL_GOING.test(line));
}

export function readStep(call: ToolCall): Step {
  const shape = readShape(call.tool, call.input);
  const result = readResult(call.output);
  const reportedOk = call.exitCode ? false : (call.ok ?? (call.exitCode === 0 ? true : null));
  const ok = reportedOk === false ? false : (result.ok ?? reportedOk);

  // A terminal echoes the command before its output.
  const echo = shape.command !== null && result.text.startsWith(`${shape.command}\n`) ? shape.command.length : 0;
  const lines = linesOf(result.text.slice(result.text === shape.command ? result.text.length : echo));
  const failed = ok === false || showsFailure(shape, lines, ok);
  const isBare = lines.every((line) => /^exit code:? \d$/i.test(line));
  const foundNothing =
    shape.searches &&
    call.output !== undefined &&
    (isBare || (lines.length <= 3 && lines.some((line) => NOTHING.test(line))));
  const failure = failed && !foundNothing ? describeFailure(shape, lines) : null;

  return {
    ...shape,
    moment: call.moment,
    tool: call.tool,
    output: result.text,
    reportedOk,
    failed,
    // When a command edits and then runs a check, a red check does not undo the edit.
    edited: shape.writes && (!failed || (failure?.isCheck ?? false)),
    failure,
    callKey: digest(`${call.tool} ${shape.command?.trim() ?? canonical(unwrapJson(call.input), COMMENTARY)}`),
    resultKey: fingerprint(result.text + result.data),
    foundNothing,
    polls: isPoll(call.tool, shape, lines, failed),
    blank: call.input === undefined && call.output === undefined,
    silent: lines.length === 0,
  };
}
