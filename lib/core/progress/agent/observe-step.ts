import { readCheckOutput } from "@/lib/core/checks/read-output";
import type { CheckScope } from "@/lib/core/log";
import type { Step } from "@/lib/core/steps/step";
import type { CheckResult } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { clip, tail } from "@/lib/text/format";
import { isoTimestamp } from "@/lib/text/timestamp";
import { kindByName, readResult } from "../read-result";
import { numberRound } from "../rounds";
import { isFailing, type ProgressMemory } from "../state";
import { toJudgedCheck } from "../to-judged-check";
import { namesAll } from "./compare";
import { type CheckCall, findCalls, runnerMentioned } from "./find-calls";
import { isSilent, type Judged, judgeCalls } from "./judge-calls";
import { findTrack, lapse, record } from "./ledger";
import { readCi } from "./read-ci";

const OUTPUT_SHOWN = 4000;
/** Readers that know a shape of output, not a tool. */
const ANY_TOOL = ["summary", "other", "tap"];
const SKIPS_HOOKS = /--no-verify|\bcommit -\w{0,3}n|\bHUSKY=0|hooksPath/;

function callsOf(memory: ProgressMemory, step: Step): CheckCall[] {
  const calls = step.command === null ? [] : findCalls(step.command);
  if (calls.length > 0) return calls;
  const { unread } = memory;
  if (unread && !step.edited && (step.command ?? step.path)?.includes(unread.log)) {
    return [{ ...unread, named: true, gatesNext: false, view: { through: "other" }, failsLine: false, last: true }];
  }
  // A harness may have a tool of its own for running checks.
  const kind = kindByName(step.tool);
  if (step.command !== null || (step.kind !== "run" && step.kind !== "other") || kind === "other") return [];
  const name = clip(step.label, 160);
  const scope = { runner: name, kind, folder: null, targets: [], filters: [] };
  return [{ name, scope, named: false, view: { through: "nothing" }, gatesNext: false, failsLine: true, last: true }];
}

/** A check ran and its result is not seen. Its last failure lapses, unless the output was filtered for something else. */
function noteUnseen(memory: ProgressMemory, { call }: Judged, step: Step): void {
  if (!call.named) return;
  memory.triedChecks = true;
  if (call.log) memory.unread = { name: call.name, scope: call.scope, log: clip(call.log, 300) };
  const track = findTrack(memory, call.scope);
  const [failure] = track?.checks ?? [];
  if (!track || !failure || step.reportedOk === false) return;
  const { view } = call;
  if (view.through !== "grep" || (isSilent(step.output) && namesAll(failure, view.words)))
    lapse(memory, track, step.ref);
}

type Seen = { result: CheckResult; scope: CheckScope; hasTotal?: boolean };

/** The checks of a Git hook are seen when they refuse a commit or a push, and are over once one goes through. */
function seenInHook(memory: ProgressMemory, { command, output, reportedOk, failed, ref }: Step): Seen[] {
  const verb = /\bgit (commit|push)\b/.exec(command ?? "")?.[1];
  if (!verb) return [];
  const name = `git ${verb}`;
  const scope: CheckScope = { runner: name, kind: "other", folder: null, targets: [], filters: [] };
  const reading = readCheckOutput(output);
  if (reportedOk === false && reading?.failed)
    return [{ result: { name, ok: false, output }, scope: { ...scope, kind: reading.kind } }];
  const track = findTrack(memory, scope);
  // Tests that pass may log errors, so the exit code comes first.
  const wentThrough = (reportedOk ?? !failed) && !reading?.failed;
  if (!track || !isFailing(track) || !wentThrough || SKIPS_HOOKS.test(command ?? "")) return [];
  if (reading?.passed || track.checks[0]?.edits !== memory.edits)
    return [{ result: { name, ok: true }, scope: track.scope }];
  // With no edit, the hook may have mended the files itself, or they may have been left out.
  Object.assign(track, { lapsed: true, updated: ref });
  return [];
}

function seenIn(memory: ProgressMemory, step: Step): Seen[] {
  const line = step.command ?? "";
  const ci = readCi(line, step.output);
  if (ci) return [ci];
  const calls = callsOf(memory, step);
  const inHook = calls.some(({ named }) => named) ? [] : seenInHook(memory, step);
  if (calls.length === 0 || inHook.length > 0) return inHook;
  return judgeCalls(calls, line, step.output, step.reportedOk).flatMap((judged) => {
    const { call, ok, output, whole } = judged;
    if (ok === null) {
      noteUnseen(memory, judged, step);
      return [];
    }
    if (memory.unread?.name === call.name) delete memory.unread;
    const known = findTrack(memory, call.scope);
    // A search shows only some of a compiler's or linter's errors, so the fuller list that is known stands.
    if (!ok && call.view.through === "grep" && call.scope.kind !== "tests" && known && isFailing(known)) return [];
    const reading = readCheckOutput(output);
    const mentioned = !ok && call.scope.kind === "tests" ? runnerMentioned(tail(output, OUTPUT_SHOWN)) : undefined;
    const isKnown = reading && !ANY_TOOL.includes(reading.tool);
    const tool = isKnown ? reading.tool.toLowerCase() : (call.scope.tool ?? known?.scope.tool ?? mentioned);
    const kind = call.scope.kind === "other" ? (reading?.kind ?? "other") : call.scope.kind;
    // In a loop, or twice on a line, the counts of several runs are added up.
    const hasTotal = whole && call.failsLine && calls.filter(({ scope }) => scope.kind === kind).length <= 1;
    const scope = { ...call.scope, kind, ...(tool && { tool }) };
    return { result: { name: known?.checks[0]?.name ?? call.name, ok, output }, scope, hasTotal };
  });
}

/** Gives a verdict when the step ran checks. The fold calls `observeEdit` first if the step edited. */
export function observeCheckStep(memory: ProgressMemory, step: Step): Verdict | null {
  memory.steps += 1;
  if (step.status === "running") memory.triedChecks ||= callsOf(memory, step).some(({ named }) => named);
  const seen = step.status ? [] : seenIn(memory, step);
  if (seen.length === 0) {
    if (step.kind === "run" || step.kind === "other") memory.otherCommands += 1;
    return null;
  }

  memory.verdicts += 1;
  const { ref } = step;
  const checks = seen.map(({ result: given, scope, hasTotal }) => {
    const result = readResult(given, given.ok === true);
    if (!hasTotal) result.ran = null;
    // The agent sees its own retries, and they are too common to tell a person of.
    delete result.retried;
    // A mistyped test name is reported as a missing module.
    if (scope.targets.some((target) => target.split(".")[0] === result.missing?.name)) result.missing = null;
    memory.failedStarts = result.missing ? memory.failedStarts + 1 : 0;
    const output = tail(given.output ?? step.output, OUTPUT_SHOWN);
    return toJudgedCheck(record(memory, scope, result, ref), { name: result.name, output });
  });
  const failures = checks.filter(({ ok }) => !ok).map(({ name, output }) => ({ name, output }));
  return {
    id: ref.id,
    at: isoTimestamp(ref.at),
    round: numberRound(memory, "agent", checks),
    ok: failures.length === 0,
    checks,
    failures,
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
