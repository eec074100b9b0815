import type { DetectedFinding, HeldFinding, Hold } from "../state/findings";
import { type Attempt, gains, getsPast } from "../steps/attempt";

/** Another finding takes over only once the open one has not shown for this many attempts. */
const TAKEOVER = 10;

export interface Candidate {
  finding: DetectedFinding;
  hold: Hold;
}

const isStuck = ({ finding }: Candidate) => finding.level === "stuck";

function ends({ hold: { endsWith }, shownBy }: HeldFinding, attempt: Attempt): boolean {
  if (endsWith === undefined || attempt.result === shownBy.result) return false;
  if (endsWith === "program") return gains(attempt) && attempt.program === shownBy.program;
  if (shownBy.error && getsPast(attempt, shownBy)) return true;
  return endsWith === "call" && attempt.call === shownBy.call && attempt.seen === 0;
}

function after(open: HeldFinding, attempt: Attempt): HeldFinding | null {
  if (open.outdated || ends(open, attempt)) return null;
  const { shownBy, hold } = open;
  const showsAgain = shownBy.error ? attempt.error === shownBy.error : attempt.result === shownBy.result;
  if (showsAgain && !attempt.excused) return { ...open, absentFor: 0, gained: 0 };
  const next = { ...open, absentFor: open.absentFor + 1, gained: open.gained + Number(gains(attempt)) };
  return next.gained >= hold.patience || next.absentFor >= hold.patience + TAKEOVER ? null : next;
}

/** The one finding from steps that is open after an attempt, given what the rules saw in it. */
export function chooseStepFinding(
  before: HeldFinding | null,
  attempt: Attempt,
  candidates: Candidate[],
): HeldFinding | null {
  const open = before && after(before, attempt);
  const hold = (candidate: Candidate): HeldFinding => ({ ...candidate, shownBy: attempt, absentFor: 0, gained: 0 });
  const worst = candidates.find(isStuck) ?? candidates[0];
  if (!worst || (open && isStuck(open) && !isStuck(worst))) return open;
  if (!open || open.absentFor > TAKEOVER || isStuck(worst) !== isStuck(open)) return hold(worst);

  const { reason, cause, since } = open.finding;
  const same = candidates.find(({ finding }) => finding.reason === reason && finding.cause === cause);
  // While any rule still finds the agent stuck, its new steps do not count towards recovery.
  return same ? hold({ ...same, finding: { ...same.finding, since } }) : { ...open, gained: 0 };
}
