import { currentChecks } from "../progress/current";
import type { ProgressMemory } from "../progress/state";
import { about, doubtOf, nameOf } from "../progress/wording";
import type { Signal } from "../signal";

export function emptyPass(memory: ProgressMemory): Signal[] {
  return currentChecks(memory)
    .filter(({ check }) => check.empty)
    .map(({ track, check }) => ({
      reason: "empty_pass",
      cause: check.name,
      level: "warning",
      summary: `${doubtOf(check)}${about(track)}.`,
      layer: "harness",
      advice:
        "This pass proves nothing. Look at the check's folder, filter and skips, and make it fail when nothing runs.",
      suggestedSteer: `${nameOf(check)} checked nothing. Find out why, and run it for real.`,
      evidence: [check.moment.id],
      since: check.moment,
    }));
}
