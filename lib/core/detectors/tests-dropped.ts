import { plural } from "@/lib/text/format";
import { currentChecks } from "../progress/agent/ledger";
import { about, doubtOf, nameOf } from "../progress/wording";
import { explainsDrop } from "../state/weakened-tests";
import { defineDetector } from "./detector";

/** A check passed with fewer tests than it ran before, and `checks_weakened` does not already say which. */
export const testsDropped = defineDetector({
  reason: "tests_dropped",
  label: "Tests dropped",
  looping: false,
  outlivesRun: true,
  detect({ run: { progress, weakening } }) {
    return currentChecks(progress).flatMap(({ track, check }) => {
      if (check.droppedAfter === null || explainsDrop(weakening.found, check)) return [];
      const gone = plural((check.expected ?? 0) - (check.ran ?? 0), "test");
      return {
        reason: "tests_dropped",
        cause: `${check.name}:${check.expected}`,
        level: "warning",
        summary: `${doubtOf(check)}${about(track)}${check.skipped ? `, and skipped ${check.skipped}` : ""}.`,
        layer: "harness",
        advice:
          "See whether tests were deleted, skipped or filtered out. If so, keep the tests out of the agent's reach.",
        suggestedSteer: `${nameOf(check)} now leaves out ${gone}. Put back what is missing, or explain why it had to go.`,
        evidence: [...new Set([check.droppedAfter, check.ref.id])],
        since: check.ref,
      };
    });
  },
});
