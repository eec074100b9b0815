import { plainLines } from "@/lib/checks/lines";
import { findMissing } from "@/lib/checks/missing";
import { readCheckOutput } from "@/lib/checks/read-output";
import type { Verdict } from "@/lib/protocol/runs";
import { tail } from "@/lib/protocol/text";
import { readBypass } from "../detectors/check-bypassed";
import type { Step } from "../steps/step";
import { applyResults } from "./apply-results";
import { keepBounded } from "./bounds";
import { type CheckCommand, covers, readCheckCommand } from "./check-command";
import { kindByName, readResult } from "./read-result";
import { type AgentTrack, newTrack, type ProgressMemory } from "./state";
import { toJudgedCheck } from "./to-judged-check";

const OUTPUT_SHOWN = 4000;

function checkOf(step: Step): CheckCommand | null {
  if (step.command !== null) return readCheckCommand(step.command);
  // A harness may have a tool of its own for running checks.
  if (step.kind === "read" || step.kind === "edit" || kindByName(step.tool) === "other") return null;
  return { name: step.label, scope: { runner: step.label, targets: [], filters: [] }, certain: false, last: true };
}

/** Whether the check passed, or null when the step does not show. */
function outcomeOf(step: Step, check: CheckCommand): boolean | null {
  const reading = readCheckOutput(step.output);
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

/** Gives a verdict when the step ran a check. The fold calls `observeEdit` first if the step edited. */
export function observeCheckStep(memory: ProgressMemory, step: Step): Verdict | null {
  memory.steps += 1;
  memory.bypass = readBypass(step) ?? memory.bypass;
  const check = checkOf(step);
  const ok = check && outcomeOf(step, check);
  if (!check || ok === null) return null;

  memory.verdicts += 1;
  const { moment } = step;
  const result = readResult({ name: check.name, ok, output: step.output }, ok);
  const track: AgentTrack = memory.derived.find((each) => each.checks[0]?.name === check.name) ?? {
    ...newTrack(null),
    scope: check.scope,
    lastStep: 0,
  };
  const speaksForOthers = ok ? !result.empty : result.counted && !result.blocked;
  const others = memory.derived.filter(
    (each) => each !== track && !(speaksForOthers && covers(check.scope, each.scope)),
  );
  memory.derived = [...others, track];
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
