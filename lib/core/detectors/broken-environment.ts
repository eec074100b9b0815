import { currentChecks } from "../progress/agent/ledger";
import type { AgentTrack } from "../progress/state";
import { capitalize, nameOf } from "../progress/wording";
import { defineDetector } from "./detector";

/** An agent installs what is missing, or tries `python -m pytest` after `pytest`, within this many tries. */
const TRIES = 2;

/** A check fails because the machine lacks something that it needs. */
export const brokenEnvironment = defineDetector({
  reason: "broken_environment",
  label: "Broken environment",
  looping: false,
  outlivesRun: true,
  detect({ run: { progress, idle, finish } }) {
    const leftAsItIs = (track: AgentTrack) => Boolean(idle ?? finish) && track.lastStep === progress.steps;
    const lasts = (track: AgentTrack) => progress.failedStarts > TRIES || leftAsItIs(track);
    return currentChecks(progress, lasts).flatMap(({ track, check }) => {
      if (!check.missing) return [];
      const since = track.stats?.same.since ?? check.ref;
      return {
        cause: check.missing.what,
        level: "warning",
        summary: `${capitalize(nameOf(check))} cannot judge the work, because ${check.missing.what}.`,
        quote: check.missing.line,
        layer: "harness",
        advice: "Mend the environment where the checks run. Until then, this failure says nothing about the change.",
        suggestedSteer: `${capitalize(nameOf(check))} fails because ${check.missing.what}. Fix that or ask for it. Do not work around it in the code.`,
        evidence: [...new Set([since.id, check.ref.id])],
        since,
      };
    });
  },
});
