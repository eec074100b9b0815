import type { Moment } from "../signal";
import { digest } from "./fingerprint";
import type { Trace } from "./history";
import { deepen, type Rut } from "./rut";
import type { Step } from "./step";

const KEPT = 8;
const EVIDENCE = 6;
/** Other results in a row before this one counts as left behind, and passes in a row before it is forgotten. */
const LEFT_AFTER = 3;
const FORGOTTEN_AFTER = 5;
const TEST_FILE = /(?:^|[/_.-])(?:tests?|spec|repro\w{0,9})(?:[/_.-]|$)/i;

/** One result of running the work, followed for as long as it keeps coming back, however far apart. */
export interface Outcome {
  key: string;
  /** The digest of the action that last gave it. */
  action: string;
  count: number | null;
  since: Moment;
  evidence: string[];
  /** Times that it followed a change to the work, since it was last got past. */
  attempts: number;
  /** The latest attempts in a row with nothing new learnt in between. */
  blindAttempts: number;
  /** Attempts and edits in all, and the times that it came back after it had been got past. */
  allAttempts: number;
  edits: number;
  relapses: number;
  /** Since it was last seen: other results of the same action, and how many of them were better. */
  others: number;
  better: number;
  /** The ledger's totals when it was last seen. */
  editsThen: number;
  lessonsThen: number;
  commandsThen: number;
}

export interface Ledger {
  outcomes: Outcome[];
  edits: number;
  /** Steps that showed the agent something new. */
  lessons: number;
  /** New commands that went well. An install or a restart is an attempt too. */
  commands: number;
  /** Since anything was last run, something other than a test was edited. */
  triedFix: boolean;
  rut: Rut | null;
  /** `edits` when the rut's action was last run. */
  rutEdits: number;
}

export const newLedger = (): Ledger => ({
  outcomes: [],
  edits: 0,
  lessons: 0,
  commands: 0,
  triedFix: false,
  rut: null,
  rutEdits: 0,
});

/** One that keeps coming back is not over at its first absence. */
export const isLeftBehind = (outcome: Outcome): boolean =>
  outcome.others >= LEFT_AFTER || (outcome.better > 0 && outcome.relapses < 2);

/** Notes a step. Returns the history of its result, if it ran something. */
export function recordOutcome(ledger: Ledger, step: Step, trace: Trace): Outcome | null {
  if (step.edited) {
    ledger.edits += 1;

    ledger.triedFix ||= !TEST_FILE.test(step.path ?? "");
  }
  const action = digest(step.action);
  const failedBefore = step.kind === "other" && ledger.outcomes.some((outcome) => outcome.action === action);
  const ran = (step.kind === "run" || step.failure?.isCheck || failedBefore) && !step.opaque;
  const outcome = ran ? follow(ledger, step, trace, action) : null;
  if (step.kind !== "edit" && trace.news && !step.failure && !step.silent) ledger.lessons += 1;
  if (step.kind === "run" && trace.times === 1 && !step.failure) ledger.commands += 1;
  if (outcome) {
    outcome.lessonsThen = ledger.lessons;
    outcome.commandsThen = ledger.commands;

    ledger.triedFix = false;
  }
  return outcome;
}

function follow(ledger: Ledger, step: Step, trace: Trace, action: string): Outcome {
  const { failure } = step;
  const key = failure?.line ? failure.key : digest(action + (failure ? trace.call : step.resultKey));
  const count = failure?.count ?? null;
  for (const other of ledger.outcomes) {
    if (other.key === key || (other.action !== action && !(step.passedSuite && other.count !== null))) continue;
    other.others += 1;
    if (!failure || (count !== null && count < (other.count ?? 0))) other.better += 1;
  }

  const known = ledger.outcomes.find((outcome) => outcome.key === key);
  const edited = ledger.edits > ledger.rutEdits;
  ledger.rut = deepen(ledger.rut, { action, moment: step.moment, failure, edited, seenBefore: known !== undefined });
  if (step.passedSuite) ledger.rut = null;
  if (ledger.rut?.action === action) ledger.rutEdits = ledger.edits;
  const outcome = known ?? begin(ledger, key, step);
  if (outcome.better > 0) {
    outcome.relapses += 1;
    outcome.attempts = 0;
  }
  if (outcome.others > 0 || outcome.lessonsThen < ledger.lessons) outcome.blindAttempts = 0;
  // A test that has just been written is meant to fail.
  if (known ? ledger.edits > known.editsThen : ledger.triedFix) {
    outcome.attempts += 1;
    outcome.blindAttempts += 1;
    outcome.allAttempts += 1;
    outcome.edits += known ? ledger.edits - known.editsThen : 1;
  } else if (failure && trace.times > 1 && !trace.excused && ledger.commands > outcome.commandsThen)
    outcome.attempts += 1;
  Object.assign(outcome, { action, count, others: 0, better: 0, editsThen: ledger.edits });
  outcome.evidence = [...outcome.evidence, step.moment.id].slice(-EVIDENCE);

  const rest = ledger.outcomes.filter((other) => other !== outcome && other.better < FORGOTTEN_AFTER);
  if (rest.length >= KEPT) {
    // One-off results go first, so that a spell of exploring does not wipe out a failure that has lasted.
    const oneOff = rest.slice(0, -2).findIndex((other) => other.evidence.length === 1);
    rest.splice(Math.max(0, oneOff), 1);
  }
  ledger.outcomes = [...rest, outcome];
  return outcome;
}

const begin = (ledger: Ledger, key: string, step: Step): Outcome => ({
  key,
  action: "",
  count: null,
  since: step.moment,
  evidence: [],
  attempts: 0,
  blindAttempts: 0,
  allAttempts: 0,
  edits: 0,
  relapses: 0,
  others: 0,
  better: 0,
  editsThen: ledger.edits,
  lessonsThen: ledger.lessons,
  commandsThen: ledger.commands,
});
