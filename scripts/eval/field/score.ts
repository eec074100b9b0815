import type { CheckStatus, Finding } from "@/lib/protocol/runs";
import { groupBy } from "@/lib/values/group-by";
import type { Label } from "./sessions";

export interface Outcome {
  label: Label;
  status: CheckStatus;
  summary: string;
  /** All that were ever raised, on the session or on a subagent. */
  findings: Pick<Finding, "reason" | "level" | "summary" | "open" | "raisedAt">[];
}

const EXPECTED = { green: "passing", red: "failing", none: "none", unclear: undefined };

const isRight = ({ label, status }: Outcome) => EXPECTED[label.checks] === status;
const isStaleRed = ({ label, status }: Outcome) => status === "failing" && /green|none/.test(label.checks);
const isFalseGreen = ({ label, status }: Outcome) => status === "passing" && /red|none/.test(label.checks);
const isAlarmed = ({ findings }: Outcome) => findings.some(({ level }) => level === "stuck");

const share = (count: number, of: number) => `${count}/${of}${of ? ` (${((100 * count) / of).toFixed(1)}%)` : ""}`;
const shareOf = (all: Outcome[], test: (one: Outcome) => boolean) => share(all.filter(test).length, all.length);

export function report(outcomes: Outcome[]): string {
  const ranChecks = outcomes.filter(({ label }) => label.checks === "green" || label.checks === "red");
  const ranNone = outcomes.filter(({ label }) => label.checks === "none");
  const notStuck = outcomes.filter(({ label }) => label.stuck === "no");
  const reasons = outcomes.flatMap(({ findings }) => [...new Set(findings.map((one) => `${one.level} ${one.reason}`))]);
  const rows = [
    ["Sessions", outcomes.length],
    ["False stuck alarms", shareOf(notStuck, isAlarmed)],
    ["Stuck alarms where unclear", outcomes.filter((one) => one.label.stuck !== "no" && isAlarmed(one)).length],
    ["Any finding", shareOf(outcomes, ({ findings }) => findings.length > 0)],
    ...[...groupBy(reasons, (reason) => reason)].map(([name, all]) => [
      `  ${name}`,
      share(all.length, outcomes.length),
    ]),
    ["Status right, with checks", shareOf(ranChecks, isRight)],
    ["  Said unknown", ranChecks.filter(({ status }) => status === "unknown").length],
    ["  Said none", ranChecks.filter(({ status }) => status === "none").length],
    ["Status right, without checks", shareOf(ranNone, isRight)],
    ["Stale reds", outcomes.filter(isStaleRed).length],
    ["False greens", outcomes.filter(isFalseGreen).length],
  ];
  return rows.map(([name, value]) => `${String(name).padEnd(34)}${value}`).join("\n");
}

export function mistakes(outcomes: Outcome[]): string[] {
  return outcomes.flatMap((outcome) => {
    const { label, status, summary, findings } = outcome;
    const isWrong = label.checks !== "unclear" && !isRight(outcome);
    return [
      ...(isWrong ? [`${label.file}: ${status}, labelled ${label.checks} (${label.note}): ${summary}`] : []),
      ...findings.map(
        (one) =>
          `${label.file}: ${one.level} ${one.reason} at ${one.raisedAt}${one.open ? ", open" : ""}: ${one.summary}`,
      ),
    ];
  });
}
