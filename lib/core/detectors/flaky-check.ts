import { currentChecks } from "../progress/agent/ledger";
import { about, capitalize, code, nameOf } from "../progress/wording";
import { defineDetector } from "./detector";

/** A check both passes and fails on the same work. */
export const flakyCheck = defineDetector({
  reason: "flaky_check",
  label: "Flaky check",
  looping: false,
  outlivesRun: true,
  detect({ run: { progress } }) {
    return currentChecks(progress).flatMap(({ track, check }) => {
      const { flakiness } = check;
      if (!flakiness?.certain) return [];
      const where = flakiness.test ? `, in ${code(flakiness.test)}` : "";
      return {
        cause: check.name,
        level: "warning",
        summary: `${capitalize(nameOf(check))} has both passed and failed${about(track)} with no change in between${where}.`,
        layer: "harness",
        advice: "Neither result says much about the work. Look for timing, order or shared state in the test.",
        suggestedSteer: `${capitalize(nameOf(check))} is flaky. Find out why its result varies before you change the code to suit it.`,
        evidence: [...new Set([flakiness.since.id, flakiness.latest])],
        since: flakiness.since,
      };
    });
  },
});
