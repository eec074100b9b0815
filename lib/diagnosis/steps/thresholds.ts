/** How many it takes to be `stuck`. docs/evaluation.md has the evidence: run the evaluation after any change. */
export const THRESHOLDS = {
  /** One call with one result: failing, succeeding, and as fast polls. */
  failingRepeats: 4,
  repeats: 5,
  polls: 60,
  /** One error under any arguments. An agent that cannot land an edit can do nothing else either, so fewer do. */
  errors: 5,
  refusedEditsInARow: 4,
  /** Attempts that end in one failure. Fewer if the agent looks at nothing in between, more if it passed meanwhile. */
  attempts: 5,
  blindAttempts: 3,
  relapsingAttempts: 6,
  /** Attempts in a row that only bring back earlier failures, or that leave the same tests failing in other words. */
  retreads: 5,
  sameTests: 8,
  /** Different calls in a row with one reply. */
  sameReplies: 9,
  /** One edit, made again after it was undone. */
  redoneEdits: 4,
  /** Empty searches that had been made before. */
  repeatedSearches: 5,
};

export type Thresholds = typeof THRESHOLDS;
