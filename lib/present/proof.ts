import type { JudgedCheck, Run, Verdict } from "../protocol/runs";
import { openFindings, type Status } from "./run";

export interface CheckLine {
  name: string;
  tone: Status["tone"];
  /** It passed, whether or not that verifies the run. */
  passed: boolean;
  result: string;
  /** Empty if an open finding already quotes them all. */
  failing: string[];
}

export interface Proof {
  /** Who checked, and what. */
  title: string;
  checks: CheckLine[];
  /** Why the run is not verified, where no line of `checks` says so. */
  doubt: string | null;
}

/** The `judge` of a verdict from checks that `loopwatch` ran itself. */
const isLoopwatch = (judge: string | null) => judge === "loopwatch";

/** Verdicts that judged the same files stand together. Without a snapshot, only the latest round is sure to hold. */
function standingVerdicts(verdicts: Verdict[], tree: string | undefined): Verdict[] {
  const whole = verdicts.filter(({ subject }) => subject === null);
  const reported = whole.filter(({ derived }) => !derived);
  const last = reported.at(-1) ?? whole.at(-1);
  // Slow checks of an earlier snapshot may report after those of the latest.
  const latest = (last?.tree && reported.findLast((one) => one.tree === tree)) || last;
  if (!latest) return [];
  return latest.tree && latest.checks.length > 0
    ? reported.filter(({ tree }) => tree === latest.tree)
    : whole.filter(({ round }) => round === latest.round);
}

function resultOf({ ok, empty, uncounted, passed, failed, skipped, newTests = 0 }: JudgedCheck): string {
  if (empty) return "checked nothing";
  if (uncounted) return "passed, with no count of tests";
  const counts = [
    failed ? `${failed} fail` : !ok && "failed",
    passed && `${passed} pass`,
    skipped && `${skipped} skipped`,
    newTests !== 0 && (newTests > 0 ? `${newTests} new` : `${-newTests} fewer`),
  ];
  return counts.filter(Boolean).join(" · ") || "passed";
}

function titleOf(standing: Verdict[], latest: Verdict, { changes }: Run): string {
  if (latest.derived) return "Checked only by the agent";
  if (standing.some(({ byMaker }) => byMaker)) return "Checked by the one who did the work";
  const judges = [...new Set(standing.map(({ judge }) => (isLoopwatch(judge) ? "Loopwatch" : judge)))];
  const checked = judges.includes(null) ? "Checked" : `Checked by ${judges.join(" and ")}`;
  if (!changes || !latest.tree) return checked === "Checked" ? "Checks" : checked;
  if (latest.tree !== changes.tree) return `${checked} before the latest changes`;
  return `${checked} on these very files`;
}

/** What the latest checks say of the whole work, or null if none ran. `verdicts` are the latest, oldest first. */
export function proofOf(run: Run, verdicts: Verdict[]): Proof | null {
  const standing = standingVerdicts(verdicts, run.changes?.tree);
  const latest = standing.at(-1);
  if (!latest) return null;
  const quoted = new Set(openFindings(run).flatMap(({ quote }) => quote?.split("\n") ?? []));
  const lines = new Map<string, CheckLine>();
  for (const { checks, markedWrong, derived } of standing) {
    for (const check of checks) {
      const passed = check.ok && !check.empty && !markedWrong;
      const tone = !check.ok ? "bad" : !passed ? "warn" : run.verified && !derived ? "good" : "muted";
      const result = resultOf(check) + (markedWrong ? " · marked as wrong" : "");
      const failing = check.failing.every((name) => quoted.has(name)) ? [] : check.failing;
      lines.set(check.name, { name: check.name, tone, passed, result, failing });
    }
  }
  const checks = [...lines.values()].sort((a, b) => Number(a.passed) - Number(b.passed));
  const isPlain = run.verified || latest.derived || checks.some(({ tone }) => tone === "bad");
  return { title: titleOf(standing, latest, run), checks, doubt: isPlain ? null : run.verification };
}
