import { runChild } from "@/cli/child/start";
import { currentCommit } from "@/cli/machine/workplace";
import { DEFAULT_TIMEOUT_SECONDS } from "@/cli/saved-checks/store";
import { printMessage } from "@/cli/terminal/output";
import { beginJudging, type Circumstances } from "@/cli/worktree/judged";
import { readWithCountPattern } from "@/lib/core/checks/count-pattern";
import { readCheckOutput } from "@/lib/core/checks/read-output";
import { readResult } from "@/lib/core/progress/read-result";
import type { CheckResult, RunEvent } from "@/lib/sdk";
import { withTimeout } from "@/lib/sdk/retry";
import { stripAnsi } from "@/lib/text/ansi";
import { tail } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { hiddenFailure, ranNoTests } from "./hidden-result";
import { withChecksLock } from "./lock";
import { type Check, type CheckPlan, IN_SAVED_CHECK } from "./plan";
import { readReports, watchReports, whyUnwritten } from "./reports";

/**
 * `empty`: it exited 0, but no test ran. `uncounted`: it passed, and did not say how many tests ran. `missing` completes
 * "It fails because …", where the machine is at fault.
 */
export type CheckOutcome = CheckResult & {
  ok: boolean;
  output: string;
  empty: boolean;
  missing?: string;
  uncounted?: boolean;
};

export interface Verdict {
  passed: boolean;
  checks: CheckOutcome[];
  /** The checks that keep it from passing. */
  failures: CheckOutcome[];
  /** Every failure is the machine's and none the agent's. The server raises `broken_environment` from the verdict. */
  brokenEnvironment: boolean;
  /** The tree that was judged, where there can be a snapshot. */
  tree: string | undefined;
  /** The files were edited while the checks ran, so this says nothing of them as they are now. Take a new snapshot. */
  outdated: boolean;
}

export type Reporter = { report(event: RunEvent): void };
export type CheckContext = Circumstances & { env?: Record<string, string>; signal: AbortSignal; quiet?: boolean };

const OUTPUT_CHARS = 4000;
const MAX_NAMES = 1000;

const printerFor = ({ quiet }: CheckContext) => (quiet ? () => {} : printMessage);

/** Runs every check and reports them as one verdict. Null, with no verdict, if the signal cut them short. */
export async function runChecks(run: Reporter, plan: CheckPlan, context: CheckContext): Promise<Verdict | null> {
  if (!plan.saved) return judge(run, plan, context);
  run.report({ type: "checks.started", names: plan.checks.map(({ name }) => name) });
  const onWait = () => printerFor(context)("Waiting for other checks of this repository to end.");
  const verdict = await withChecksLock(plan.saved.repository, { signal: context.signal, onWait }, () =>
    judge(run, plan, { ...context, env: { ...context.env, [IN_SAVED_CHECK]: "1" } }),
  );
  if (!verdict) run.report({ type: "checks.cancelled" });
  return verdict;
}

async function judge(run: Reporter, plan: CheckPlan, context: CheckContext): Promise<Verdict | null> {
  const print = printerFor(context);
  const checks: CheckOutcome[] = [];
  const unwritten = new Set(plan.junit);
  const written: string[][] = [];
  const folder = plan.saved?.root ?? process.cwd();
  const judged = await beginJudging(folder, context);
  for (const check of plan.checks) {
    if (context.signal.aborted) break;
    const { result, reports } = await runCheck(check, plan, context);
    for (const [source, files] of reports) if (files.length > 0) unwritten.delete(source);
    written.push(...reports.values());
    checks.push(result);
    if (!context.signal.aborted) print(describeCheck(result));
  }
  const wasCutShort = context.signal.aborted;
  const outdated = (await judged?.end(written.flat())) ?? false;
  if (wasCutShort) return null;
  if (unwritten.size > 0) {
    const output = (await Promise.all([...unwritten].map(whyUnwritten))).join("\n");
    checks.push({ name: "JUnit report", ok: false, empty: false, output });
    print(output);
  }
  // A pass with no tests is reported as a pass with zero counts. The server decides that it verifies nothing.
  run.report({
    type: "verdict",
    ok: checks.every((check) => check.ok),
    checks: checks.map(({ empty, missing: _, uncounted: _uncounted, ...check }) =>
      empty && plan.allowEmpty ? { ...check, allowEmpty: true } : check,
    ),
    commit: judged?.commit ?? currentCommit(folder),
    tree: judged?.tree,
    judge: judged ? "loopwatch" : undefined,
  });
  const failures = checks.filter((check) => !check.ok || (check.empty && !plan.allowEmpty));
  const brokenEnvironment = failures.length > 0 && failures.every((check) => check.missing);
  return { passed: failures.length === 0, checks, failures, brokenEnvironment, tree: judged?.tree, outdated };
}

async function runCheck(check: Check, plan: CheckPlan, context: CheckContext) {
  const { name, command, pattern } = check;
  const { env, signal, quiet } = context;
  const seconds = plan.timeoutSeconds ?? check.timeoutSeconds ?? (plan.saved ? DEFAULT_TIMEOUT_SECONDS : Infinity);
  const reportsWritten = await watchReports(plan.junit);
  const { exitCode, durationMs, output, timedOut } = await withTimeout(seconds * 1000, signal, async (limit) => {
    const ended = await runChild([command], {
      shell: true,
      cwd: plan.saved?.root,
      env,
      stdin: "ignore",
      output: quiet ? "hide" : "keep",
      signal: limit,
      guarded: true,
    });
    return { ...ended, timedOut: limit.aborted };
  });
  const reports = await reportsWritten();
  const junit = await readReports([...new Set([...reports.values()].flat())], plan.junit);
  const fromJunit = junit?.kind === "read" ? junit.reading : null;
  const fromPattern = !fromJunit && pattern ? readWithCountPattern(output, pattern) : null;
  const reading = fromJunit ?? fromPattern ?? readCheckOutput(output, { failed: exitCode !== 0 });

  const problems = [
    timedOut && `It was ended after ${seconds} s.`,
    junit?.kind === "unreadable" && junit.problem,
    exitCode === 0 && hiddenFailure(check, output, reading),
  ].filter((problem) => typeof problem === "string");
  if (problems.length > 0 && !signal.aborted) printerFor(context)(`${name}: ${problems.join(" ")}`);
  const ok = exitCode === 0 && problems.length === 0;
  const ranNone = ok && !fromPattern && ranNoTests(check, output);
  const shown = [stripAnsi(tail(output, 8 * OUTPUT_CHARS)).trimEnd(), ...problems].filter(Boolean);
  const result: CheckOutcome = {
    name,
    ok,
    empty: ranNone || (ok && reading?.passed === 0 && (reading.kind === "tests" || reading === fromPattern)),
    command,
    exitCode,
    durationMs,
    output: lastLines(shown.join("\n")),
    passed: ranNone ? 0 : (reading?.passed ?? undefined),
    failed: reading?.failed ?? undefined,
    skipped: reading?.skipped ?? undefined,
    flaky: reading?.flaky,
    failing: reading?.failing.length ? reading.failing.slice(0, MAX_NAMES) : undefined,
  };
  // Judged as the server will judge it, so that the two cannot disagree on whose fault it is.
  const { kind, missing } = readResult(result, ok);
  const uncounted = ok && kind === "tests" && result.passed === undefined;
  return { result: { ...result, missing: missing?.what, uncounted }, reports };
}

/** "tests failed: 3 failing, 9 passed". */
export function describeCheck({ name, ok, empty, failed, passed, flaky, uncounted, exitCode }: CheckOutcome): string {
  if (empty) return `${name} checked nothing: it exited 0, but no tests ran`;
  if (uncounted) return `${name} passed, but did not say how many tests ran`;
  if (ok)
    return passed ? `${name} passed: ${passed} checked${flaky ? `, ${flaky} only on a retry` : ""}` : `${name} passed`;
  if (failed) return `${name} failed: ${failed} failing${passed ? `, ${passed} passed` : ""}`;
  return exitCode ? `${name} failed with exit code ${exitCode}` : `${name} failed`;
}

export function describeVerdict({ passed, checks, failures }: Verdict): string {
  const notable = passed ? checks.filter((check) => check.empty || check.uncounted) : failures;
  return notable.length > 0 ? `${notable.map(describeCheck).join("; ")}.` : "Every check passed.";
}

/** Only the line that is cut is masked here, since half a secret is not recognised later. A loop's agent reads the rest. */
function lastLines(output: string): string {
  if (output.length <= OUTPUT_CHARS) return output;
  const cut = output.length - OUTPUT_CHARS;
  const start = output.lastIndexOf("\n", cut) + 1;
  const end = cut + output.slice(cut).search(/\n|$/);
  return tail(maskSecrets(output.slice(start, end)) + output.slice(end), OUTPUT_CHARS);
}
