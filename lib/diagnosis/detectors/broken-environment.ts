import { currentChecks } from "../progress/current";
import type { ProgressMemory } from "../progress/state";
import { capital, nameOf } from "../progress/wording";
import type { Signal } from "../signal";

export function brokenEnvironment(memory: ProgressMemory): Signal[] {
  return currentChecks(memory).flatMap(({ track, check }) => {
    if (!check.missing || ("guessed" in track && track.guessed)) return [];
    const since = track.standing?.same.since ?? check.moment;
    return {
      reason: "broken_environment",
      cause: check.missing.what,
      level: "warning",
      summary: `${capital(nameOf(check))} cannot judge the work, because ${check.missing.what}.`,
      quote: check.missing.line,
      layer: "harness",
      advice: "Mend the environment where the checks run. Until then, this failure says nothing about the change.",
      suggestedSteer: `${capital(nameOf(check))} fails because ${check.missing.what}. Fix that or ask for it. Do not work around it in the code.`,
      evidence: [...new Set([since.id, check.moment.id])],
      since,
    };
  });
}
