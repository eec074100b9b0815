import { plainLines } from "@/lib/checks/lines";
import { findMissing } from "@/lib/checks/missing";
import { type CheckReading, readCheckOutput } from "@/lib/checks/read-output";
import type { Verdict } from "@/lib/protocol/runs";
import { tail } from "@/lib/protocol/text";
import { readBypass } from "../detectors/check-bypassed";
import type { Step } from "../steps/step";
import { applyResults } from "./apply-results";
import { keepBounded } from "./bounds";
import { type CheckCommand, covers, readCheckCommand, sameFolder } from "./check-command";
import { kindByName, readResult } from "./read-result";
import { type AgentTrack, newTrack, type ProgressMemory } from "./state";
import { toJudgedCheck } from "./to-judged-check";
import { code } from "./wording";

const OUTPUT_SHOWN = 4000;
/** An agent tries `pytest`, then `python -m pytest`, before it finds the runner that the project uses. */
const GUESSES = 2;

function checkOf(step: Step): CheckCommand | null {
  if (step.command !== null) return readCheckCommand(step.command);
  // A harness may have a tool of its own for running checks.
  if (step.kind === "read" || step.kind === "edit" || kindByName(step.tool) === "other") return null;
  return {
    name: step.label,
    scope: { runner: step.label, folder: null, targets: [], filters: [] },
    certain: false,
    last: true,
  };
}

/** Whether the check passed, or null when the step does not show. */
function outcomeOf(step: Step, check: CheckCommand, reading: CheckReading | null): boolean | null {
  const exitedBadly = check.last && step.reportedOk === false;
  if (reading?.failed) return false;
  // Selecting no test is a slip of the command, unless the runner calls it a pass.
  if (reading && exitedBadly) return reading.passed === 0 ? null : false;
  if (reading) return true;
  if (!check.certain) return null;
  const lines = plainLines(step.output);
  if (exitedBadly || (step.failed && check.last) || findMissing(lines)) return false;
  // Compilers and linters pass in silence. A silent test runner had its output sent elsewhere.
  const isSilent = lines.every((line) => line === "" || /^[>$] /.test(line));
  return check.last && step.reportedOk === true && isSilent && kindByName(check.name) !== "tests" ? true : null;
}

/** `npm test` and `vitest` may be one suite. Two scripts, such as `test:unit` and `test:e2e`, are not. */
function runsTheSame(wide: AgentTrack, narrow: AgentTrack): boolean {
  if (wide.scope.runner === narrow.scope.runner) return true;
  const isWhole = (track: AgentTrack) => /^(?:\w+ (?:test|lint|typecheck)|[a-z]+)$/.test(track.scope.runner);
  return wide.tool !== null && wide.tool !== "summary" && wide.tool === narrow.tool && isWhole(wide) && isWhole(narrow);
}

/** Gives a verdict when the step ran a check. The fold calls `observeEdit` first if the step edited. */
export function observeCheckStep(memory: ProgressMemory, step: Step): Verdict | null {
  memory.steps += 1;
  memory.bypass = readBypass(step) ?? memory.bypass;
  const check = checkOf(step);
  const reading = check && readCheckOutput(step.output);
  const ok = check && outcomeOf(step, check, reading);
  // An agent that finds a runner missing installs it or takes another. Either way, that failure is behind it.
  if (ok ?? (step.kind === "run" && !step.failed)) {
    memory.derived = memory.derived.filter((each) => !each.checks[0]?.missing);
  }
  if (!check || ok === null) return null;

  memory.verdicts += 1;
  const { moment } = step;
  const { scope } = check;
  const result = readResult({ name: check.name, ok, output: step.output }, ok);
  // A mistyped test name is reported as a missing module.
  if (scope.targets.some((target) => result.missing?.what.startsWith(code(target.split(".")[0] ?? "")))) {
    result.missing = null;
  }
  const isSame = (each: AgentTrack) => each.checks[0]?.name === check.name && sameFolder(each.scope, scope);
  const track = memory.derived.findLast(isSame) ?? { ...newTrack(null), scope, tool: null, lastStep: 0 };
  track.tool = reading?.tool ?? track.tool;
  memory.falseStarts = result.missing ? memory.falseStarts + 1 : 0;
  track.guessed = memory.falseStarts <= GUESSES && result.missing?.what.includes(code(scope.runner)) === true;
  const speaksForOthers = ok ? !result.empty : result.counted && !result.blocked;
  const isOutdone = (each: AgentTrack) => speaksForOthers && runsTheSame(track, each) && covers(scope, each.scope);
  memory.derived = [...memory.derived.filter((each) => each !== track && !isOutdone(each)), track];
  track.lastVerdict = memory.verdicts;
  track.lastStep = memory.steps;

  // Running it again with nothing changed is a second look, not a second attempt.
  const before = track.checks[0];
  const isSecondLook = before?.edits === memory.edits && before.print === result.print && !ok;
  if (!isSecondLook)
    applyResults(track, { results: [result], moment, edits: memory.edits, judge: null, covers: "listed" });
  const judged = toJudgedCheck({ now: result, before }, { name: check.name, output: tail(step.output, OUTPUT_SHOWN) });
  keepBounded(memory);

  return {
    id: moment.id,
    at: new Date(moment.at).toISOString(),
    round: memory.verdicts,
    ok,
    checks: [judged],
    failures: ok ? [] : [{ name: judged.name, output: judged.output }],
    judge: null,
    derived: true,
    byMaker: true,
    node: null,
    subject: null,
    commit: null,
    level: null,
    evidence: [],
  };
}
