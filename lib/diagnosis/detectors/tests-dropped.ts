import { plural } from "@/lib/protocol/text";
import { currentChecks } from "../progress/current";
import type { ProgressMemory } from "../progress/state";
import { about, doubtOf, nameOf } from "../progress/wording";
import type { Signal } from "../signal";

export function testsDropped(memory: ProgressMemory): Signal[] {
  return currentChecks(memory).flatMap(({ track, check }) => {
    if (check.droppedAfter === null) return [];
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
      evidence: [...new Set([check.droppedAfter, check.moment.id])],
      since: check.moment,
    };
  });
}
