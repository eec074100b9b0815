import type { Moment } from "../signal";
import { digest } from "./fingerprint";
import type { Trace } from "./history";
import type { Step } from "./step";

const KEPT = 8;
const EVIDENCE = 6;

/** One result of running the work, followed for as long as it keeps coming back, however far apart. */
export interface Outcome {
  key: string;
  action: string;
  failed: boolean;
  count: number | null;
  since: Moment;
  evidence: string[];
  /** Times that it came straight after a change to the work. */
  attempts: number;
  /** Attempts in a row, with nothing new read or run in between. */
  blindAttempts: number;
  /** Edits since it was first seen. */
  edits: number;
  /** Times that the same action passed in between, and how many of those came since it was last seen. */
  relapses: number;
  passes: number;
  /** The ledger's totals when it was last seen. */
  editsThen: number;
  lessonsThen: number;
}

export interface Ledger {
  outcomes: Outcome[];
  edits: number;
  /** Steps, other than edits, that showed the agent something new. */
  lessons: number;
  /** Edits since anything was last run. */
  untested: number;
}

export const newLedger = (): Ledger => ({ outcomes: [], edits: 0, lessons: 0, untested: 0 });

export function recordOutcome(ledger: Ledger, step: Step, trace: Trace): Outcome | null {
  if (step.edited) {
    ledger.edits += 1;
    ledger.untested += 1;
  }
  const ran = step.kind === "run" || step.failure?.isCheck;
  const outcome = ran ? follow(ledger, step, trace) : null;
  if (ran) ledger.untested = 0;
  if (step.kind !== "edit" && trace.times === 1 && !step.failure && !step.silent) ledger.lessons += 1;
  if (outcome) outcome.lessonsThen = ledger.lessons;
  return outcome;
}

function follow(ledger: Ledger, step: Step, trace: Trace): Outcome | null {
  const { failure } = step;
  const key = failure ? (failure.line ? failure.key : trace.pair) : digest(step.action + step.resultKey);
  const count = failure?.count ?? null;
  for (const other of ledger.outcomes) {
    if (other.key === key || other.action !== trace.action) continue;
    other.blindAttempts = 0;
    if (!failure) other.passes += 1;
  }

  const known = ledger.outcomes.find((outcome) => outcome.key === key);
  const outcome = known ?? {
    key,
    action: trace.action,
    failed: failure !== null,
    count,
    since: step.moment,
    evidence: [],
    attempts: 0,
    blindAttempts: 0,
    edits: 0,
    relapses: 0,
    passes: 0,
    editsThen: ledger.edits,
    lessonsThen: ledger.lessons,
  };
  const changed = known ? ledger.edits > known.editsThen : ledger.untested > 0;
  if (outcome.lessonsThen < ledger.lessons) outcome.blindAttempts = 0;
  if (changed) {
    outcome.attempts += 1;
    outcome.blindAttempts += 1;
  }
  if (outcome.passes > 0) outcome.relapses += 1;
  outcome.passes = 0;
  outcome.action = trace.action;
  outcome.edits += known ? ledger.edits - known.editsThen : ledger.untested;
  outcome.editsThen = ledger.edits;
  outcome.evidence = [...outcome.evidence, step.moment.id].slice(-EVIDENCE);

  ledger.outcomes = [...ledger.outcomes.filter((other) => other !== outcome), outcome];
  if (ledger.outcomes.length > KEPT) {
    // One-off results go first, so that a spell of exploring does not wipe out a failure that has lasted.
    const oneOff = ledger.outcomes.slice(0, -3).findIndex((other) => other.evidence.length === 1);
    ledger.outcomes.splice(Math.max(0, oneOff), 1);
  }
  return outcome;
}
