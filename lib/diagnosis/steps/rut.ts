import type { Moment } from "../signal";
import type { Failure } from "./step";

const EVIDENCE = 8;

/** Attempts at one check whose failures differ from one to the next, and yet lead nowhere. */
export interface Rut {
  /** The digest of the action. */
  action: string;
  since: Moment;
  evidence: string[];
  /** Attempts in a row that ended in a failure seen before. */
  retreads: number;
  /** Attempts in a row after which the same tests failed, in whatever words. */
  sameTests: number;
  tests: string | null;
}

export interface Try {
  action: string;
  moment: Moment;
  failure: Failure | null;
  /** The work was changed since this action was last run. */
  edited: boolean;
  seenBefore: boolean;
}

export function deepen(rut: Rut | null, { action, moment, failure, edited, seenBefore }: Try): Rut | null {
  if (!failure?.line) return rut?.action === action ? null : rut;
  const fresh = { action, since: moment, evidence: [moment.id], retreads: 0, sameTests: 0, tests: failure.tests };
  // A slip in some other command does not end it.
  if (rut?.action !== action) return rut && !edited ? rut : fresh;
  if (!edited) return rut;
  const retreads = seenBefore ? rut.retreads + 1 : 0;
  const sameTests = failure.tests !== null && failure.tests === rut.tests ? rut.sameTests + 1 : 0;
  if (retreads + sameTests === 0) return fresh;
  return { ...fresh, since: rut.since, evidence: [...rut.evidence, moment.id].slice(-EVIDENCE), retreads, sameTests };
}
