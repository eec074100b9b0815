import type { Group, Run } from "./corpus";
import type { Outcome } from "./field/score";

/** The first step at which an alarm counts for this run, or null. */
export function firstAlarm(run: Run, alarms: boolean[]): number | null {
  const step = alarms.indexOf(true, run.group === "stuck" ? (run.stuck_from ?? 0) : 0);
  return step < 0 ? null : step;
}

export interface Judged {
  run: Run;
  alarmAt: number | null;
}

export interface Share {
  flagged: number;
  of: number;
}

export type Score = Record<Group, Share> & { medianDelay: number | null };

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

export function score(judged: Judged[]): Score {
  const share = (group: Group) => {
    const members = judged.filter(({ run }) => run.group === group);
    return { flagged: members.filter(({ alarmAt }) => alarmAt !== null).length, of: members.length };
  };
  const delays = judged.flatMap(({ run, alarmAt }) =>
    run.group === "stuck" && alarmAt !== null ? [alarmAt - (run.stuck_from ?? 0)] : [],
  );
  return {
    stuck: share("stuck"),
    healthy: share("healthy"),
    progressing: share("progressing"),
    medianDelay: median(delays),
  };
}

export const isQuietEnough = ({ healthy, progressing }: Score): boolean =>
  healthy.flagged <= healthy.of * 0.02 && progressing.flagged <= progressing.of * 0.15;

export const meetsTargets = (total: Score): boolean =>
  isQuietEnough(total) && total.stuck.flagged >= total.stuck.of * 0.8 && (total.medianDelay ?? 0) <= 10;

export function isQuietInTheField(outcomes: Outcome[]): boolean {
  const found = outcomes.filter(({ findings }) => findings.length > 0);
  const isFalseAlarm = ({ label, findings }: Outcome) =>
    label.stuck === "no" && findings.some(({ level }) => level === "stuck");
  return !found.some(isFalseAlarm) && found.length <= outcomes.length * 0.05;
}
