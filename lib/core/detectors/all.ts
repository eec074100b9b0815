import type { Reason } from "@/lib/protocol/runs";
import { bouncing } from "./bouncing";
import { brokenEnvironment } from "./broken-environment";
import { checkBypassed } from "./check-bypassed";
import { checksWeakened } from "./checks-weakened";
import { cycling } from "./cycling";
import type { Detector } from "./detector";
import { editChurn } from "./edit-churn";
import { emptyPass } from "./empty-pass";
import { flakyCheck } from "./flaky-check";
import { fruitless } from "./fruitless";
import { noProgress } from "./no-progress";
import { overLimit } from "./over-limit";
import { repeating } from "./repeating";
import { resourceDown } from "./resource-down";
import { sameError } from "./same-error";
import { sameFailure } from "./same-failure";
import { silent } from "./silent";
import { stoppedWithoutReason } from "./stopped-without-reason";
import { testsDropped } from "./tests-dropped";
import { toolHung } from "./tool-hung";
import { unverifiedClaim } from "./unverified-claim";

/** Findings keep this order. Where several detectors see one problem in a step, the first names it. */
const BY_REASON: { [R in Reason]: Detector<R> } = {
  same_failure: sameFailure,
  repeating,
  same_error: sameError,
  edit_churn: editChurn,
  fruitless,
  cycling,
  no_progress: noProgress,
  checks_weakened: checksWeakened,
  empty_pass: emptyPass,
  tests_dropped: testsDropped,
  flaky_check: flakyCheck,
  broken_environment: brokenEnvironment,
  unverified_claim: unverifiedClaim,
  check_bypassed: checkBypassed,
  bouncing,
  over_limit: overLimit,
  silent,
  tool_hung: toolHung,
  stopped_without_reason: stoppedWithoutReason,
  resource_down: resourceDown,
};

export const DETECTORS: readonly Detector[] = Object.values(BY_REASON);

export const detectorOf = (reason: Reason): Detector => BY_REASON[reason];

/** For queries: the reasons whose detectors pass the test. */
export const reasonsWhere = (test: (detector: Detector) => unknown): Reason[] =>
  DETECTORS.filter(test).map(({ reason }) => reason);
