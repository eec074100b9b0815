import type { CallFacts } from "@/lib/protocol/events";
import { describeFailure } from "./describe-failure";
import { digest, fingerprint } from "./fingerprint";
import {
  failedAfterWriting,
  guessStatus,
  guessWaiting,
  isEmptyHanded,
  isMissingFile,
  isWholeSuite,
  showsFailure,
} from "./guess-outcome";
import { guessShape } from "./guess-shape";
import { canonical, unwrapJson } from "./json";
import { isExitCode, linesOf } from "./output-lines";
import { readResult } from "./read-result";
import { relativeTo } from "./show-command";
import type { CallShape, Step, ToolCall } from "./step";
import { withoutFrame } from "./without-frame";

/** Fields that a model rewords from call to call without changing what the call does. */
const COMMENTARY =
  /^(?:description|explanation|justification|reason|reasoning|rationale|thoughts?|thinking|scratchpad|intent|purpose|taskprogress|timeout|timeoutms|yieldtimems)$/;

/** What a call does. The harness's word comes first, and the rest is guessed. */
export function readShape(tool: string, input: unknown, facts: CallFacts = {}): CallShape {
  const guessed = guessShape(tool, input);
  const path = facts.path ?? guessed.path;
  // To a harness every command is a `run`. Only its text tells `cat` from `sed -i`.
  if (facts.kind === undefined || (facts.kind === "run" && guessed.command !== null)) return { ...guessed, path };
  const kind = facts.kind === "search" ? "read" : facts.kind;
  return {
    ...guessed,
    kind,
    path,
    writes: kind === "edit" || (kind === "run" && guessed.kind === "run" && guessed.writes),
    searches: facts.kind === "search",
    aside: kind === "other" && guessed.aside,
    action: kind === "edit" ? "edit" : guessed.kind === "edit" ? tool : guessed.action,
  };
}

/** Some harnesses report an edit by its path alone, and some traces hold no more than a tool's name. */
function isOpaque(call: ToolCall, shape: CallShape, input: string): boolean {
  if (shape.kind !== "edit" || shape.command !== null) return input === "" && call.output === undefined;
  return /^(?:\{(?:\w{1,20}: )?\})?$/.test(input.replace(shape.path ?? "", ""));
}

/** The input without the words around it, such as a comment above a command. */
function essenceOf({ input }: ToolCall, { command, aside }: CallShape): string {
  if (aside) return JSON.stringify(input) ?? "";
  if (command === null) return canonical(unwrapJson(input), COMMENTARY);
  const lines = command.trim().split("\n");
  return lines.slice(lines.findIndex((line) => !line.startsWith("#"))).join("\n");
}

export function readStep(call: ToolCall): Step {
  const shape = readShape(call.tool, call.input, call);
  const input = essenceOf(call, shape);
  const result = readResult(call.output);
  const output = withoutFrame(result.text, shape.command);
  const lines = linesOf(output);

  const saidOk = call.exitCode ? false : (call.ok ?? (call.exitCode === 0 ? true : null));
  const status = call.status ?? (saidOk === true ? null : guessStatus(shape, lines));
  // A file that holds {"error": …} was still read.
  const isSettled = saidOk === false || (saidOk && shape.kind === "read" && shape.path !== null);
  const ok = isSettled ? saidOk : (result.ok ?? saidOk);
  const failed = status === null && (ok === false || showsFailure(shape, lines, ok === true));
  const noMatch = status === null && call.output !== undefined && isEmptyHanded(shape, lines);
  const failure = failed && !noMatch ? describeFailure(shape, output, lines) : null;
  const foundNothing = noMatch || (failure !== null && isMissingFile(shape, failure));
  if (failure) failure.line = relativeTo(call.folder, failure.line);
  // When a command edits and then runs a check, a red check does not undo the edit.
  const wrote = status === null ? !failed || failedAfterWriting(shape, failure) : status === "running";

  return {
    ref: call.ref,
    startedAt: call.startedAt ?? null,
    tool: call.tool,
    batch: call.batch ?? null,
    status,
    output,
    reportedOk: status === null ? saidOk : null,
    failed,
    edited: shape.writes && wrote,
    failure,
    callKey: digest(`${call.tool} ${input}`),
    resultKey: fingerprint(output + result.data),
    input,
    foundNothing,
    passedSuite: status === null && !failed && isWholeSuite(shape, lines),
    waiting: guessWaiting(call.tool, shape, lines, failed),
    opaque: isOpaque(call, shape, input) && !failure?.line,
    silent: lines.every(isExitCode),
    // Last, since adding fields after a spread is many times slower.
    ...shape,
    label: relativeTo(call.folder, shape.label) || "(empty call)",
  };
}
