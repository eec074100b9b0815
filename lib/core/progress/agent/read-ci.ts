import { captures, matches, plainLines } from "@/lib/core/checks/shared/lines";
import type { CheckScope } from "@/lib/core/log";
import type { CheckResult } from "@/lib/protocol/events";

/** Other commands, such as `gh run list` and `gh run view`, are as often about an old run or another branch. */
const ASKS_CI = /(?:^|[\s;&(])gh (?:pr checks|run watch)\b/;
const JOB = /^([^\t]+)\t(pass|fail|pending)\t/;
const WATCHED_RUN = /^([✓X*]) \S.* · \d+$|^.*completed with '(\w+)'$/;
const FAILED_JOB = /^X (.+?) in \d\w* \(ID \d+\)$/;

/** How the CI of the work stands, if this step asked and it has ended. */
export function readCi(command: string, output: string): { result: CheckResult; scope: CheckScope } | null {
  if (!ASKS_CI.test(command)) return null;
  const lines = plainLines(output);
  // A watch prints every job again at each refresh, so the last word on each counts.
  const jobs = new Map(matches(lines, JOB).map(([, name = "", state]) => [name, state]));
  const [, sign, conclusion] = matches(lines, WATCHED_RUN).at(-1) ?? [];
  const failed = [...jobs].flatMap(([name, state]) => (state === "fail" ? name : []));
  const hasFailed = failed.length > 0 || sign === "X" || conclusion === "failure";
  const hasPassed = jobs.size > 0 ? ![...jobs.values()].includes("pending") : sign === "✓" || conclusion === "success";
  if (!hasFailed && !hasPassed) return null;
  const failing = hasFailed ? [...new Set([...failed, ...captures(lines, FAILED_JOB)])] : [];
  // Behind a filter, a pass speaks only for the jobs that it shows.
  const targets = !hasFailed && /\| *(?:e?grep|rg)\b/.test(command) ? [...jobs.keys()].slice(0, 8) : [];
  return {
    result: { name: "CI", ok: !hasFailed, failing },
    scope: { runner: "CI", kind: "other", umbrella: true, remote: true, folder: null, targets, filters: [] },
  };
}
