import { stripVTControlCharacters } from "node:util";
import { runChild } from "@/cli/child/start";
import { say } from "@/cli/output";
import { currentCommit } from "@/cli/workplace";
import { readWithCountPattern } from "@/lib/checks/count-pattern";
import { readCheckOutput } from "@/lib/checks/read-output";
import { plural, tail } from "@/lib/protocol/text";
import type { CheckResult, Run } from "@/lib/sdk";
import { within } from "@/lib/sdk/retry";
import type { Check, CheckPlan } from "./options";
import { readReports, versionOf } from "./reports";

/** `empty`: it exited 0, but no test ran. */
export type Checked = CheckResult & { ok: boolean; output: string; empty: boolean };

export interface Round {
  passed: boolean;
  checks: Checked[];
  /** The checks that keep it from passing. */
  faults: Checked[];
}

type Context = { env: Record<string, string>; signal: AbortSignal };

const OUTPUT_CHARS = 4000;
const MOST_NAMES = 1000;

/** Runs every check and reports them as one verdict. Null, with no verdict, if the signal cut them short. */
export async function runChecks(run: Run, plan: CheckPlan, context: Context): Promise<Round | null> {
  const checks: Checked[] = [];
  const unwritten = new Set(plan.junit);
  for (const check of plan.checks) {
    const { result, reports } = await runCheck(check, plan, context);
    if (context.signal.aborted) return null;
    for (const file of reports) unwritten.delete(file);
    checks.push(result);
    say(describeCheck(result));
  }
  if (unwritten.size > 0) {
    const output = [...unwritten].map(whyUnwritten).join("\n");
    checks.push({ name: "JUnit report", ok: false, empty: false, output });
    say(output);
  }
  // An empty pass goes out as it happened, with its zero counts, and the server draws its own conclusion.
  run.report({
    type: "verdict",
    ok: checks.every((check) => check.ok),
    checks: checks.map(({ empty, ...check }) => (empty && plan.allowEmpty ? { ...check, allowEmpty: true } : check)),
    commit: currentCommit(),
  });
  const faults = checks.filter((check) => !check.ok || (check.empty && !plan.allowEmpty));
  return { passed: faults.length === 0, checks, faults };
}

async function runCheck({ name, command, pattern }: Check, plan: CheckPlan, { env, signal }: Context) {
  const before = plan.junit.map(versionOf);
  const { exitCode, durationMs, output, late } = await within(
    (plan.timeoutSeconds ?? Infinity) * 1000,
    signal,
    async (limit) => {
      const ended = await runChild([command], { shell: true, env, stdin: "ignore", output: "keep", signal: limit });
      return { ...ended, late: limit.aborted };
    },
  );
  const reports = plan.junit.filter((file, index) => ![null, before[index]].includes(versionOf(file)));
  const junit = await readReports(reports);
  const reading =
    (junit?.kind === "read" ? junit.reading : null) ??
    (pattern && readWithCountPattern(output, pattern)) ??
    readCheckOutput(output, { failed: exitCode !== 0 });

  const problems = [
    late && `It was ended after ${plan.timeoutSeconds} s.`,
    junit?.kind === "unreadable" && junit.problem,
    // As when a pipe or `|| true` hides the real exit code.
    exitCode === 0 && reading?.failed && `It exited 0, but reported ${plural(reading.failed, "failure")}.`,
  ].filter((problem) => typeof problem === "string");
  if (problems.length > 0 && !signal.aborted) say(`${name}: ${problems.join(" ")}`);
  const ok = exitCode === 0 && problems.length === 0;
  const shown = [stripVTControlCharacters(tail(output, 8 * OUTPUT_CHARS)).trimEnd(), ...problems].filter(Boolean);
  const result: Checked = {
    name,
    ok,
    empty: ok && reading?.passed === 0 && (reading.kind === "tests" || reading.tool === "pattern"),
    command,
    exitCode,
    durationMs,
    output: tail(shown.join("\n"), OUTPUT_CHARS),
    passed: reading?.passed ?? undefined,
    failed: reading?.failed ?? undefined,
    skipped: reading?.skipped ?? undefined,
    failing: reading?.failing.length ? reading.failing.slice(0, MOST_NAMES) : undefined,
  };
  return { result, reports };
}

function whyUnwritten(file: string): string {
  return versionOf(file) === null
    ? `No check wrote the JUnit report ${file}.`
    : `The JUnit report ${file} is left from earlier: no check wrote it this time.`;
}

/** "tests failed: 3 failing, 9 passed". */
export function describeCheck({ name, ok, empty, failed, passed, exitCode }: Checked): string {
  if (empty) return `${name} checked nothing: it exited 0, but no tests ran`;
  if (ok) return passed ? `${name} passed: ${passed} checked` : `${name} passed`;
  if (failed) return `${name} failed: ${failed} failing${passed ? `, ${passed} passed` : ""}`;
  return exitCode ? `${name} failed with exit code ${exitCode}` : `${name} failed`;
}

export function describeRound({ passed, checks, faults }: Round): string {
  const notable = passed ? checks.filter((check) => check.empty) : faults;
  return notable.length > 0 ? `${notable.map(describeCheck).join("; ")}.` : "Every check passed.";
}
