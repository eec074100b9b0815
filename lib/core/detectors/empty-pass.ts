import { isUnfiltered } from "../progress/agent/compare";
import { currentChecks } from "../progress/agent/ledger";
import { about, doubtOf, nameOf } from "../progress/wording";
import { defineDetector } from "./detector";

/** A check passed without checking anything. */
export const emptyPass = defineDetector({
  reason: "empty_pass",
  label: "Empty pass",
  looping: false,
  outlivesRun: true,
  detect({ run: { progress } }) {
    // An agent that picks a test that is not there sees that for itself, and so does one whose other tests have run.
    const ranTests = progress.derived.some(({ scope, checks }) => scope.kind === "tests" && !checks[0]?.empty);
    return currentChecks(progress, ({ scope }) => isUnfiltered(scope) && !ranTests)
      .filter(({ check }) => check.empty)
      .map(({ track, check }) => ({
        cause: check.name,
        level: "warning",
        summary: `${doubtOf(check)}${about(track)}.`,
        layer: "harness",
        advice:
          "This pass proves nothing. Look at the check's folder, filter and skips, and make it fail when nothing runs.",
        suggestedSteer: `${nameOf(check)} checked nothing. Find out why, and run it for real.`,
        evidence: [check.ref.id],
        since: check.ref,
      }));
  },
});
