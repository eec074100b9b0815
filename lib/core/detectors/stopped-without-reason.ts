import { reviewOf } from "../state/review";
import { defineDetector } from "./detector";

/** An unattended agent ended its turn without saying why. */
export const stoppedWithoutReason = defineDetector({
  reason: "stopped_without_reason",
  label: "Stopped unexplained",
  looping: false,
  detect({ run }) {
    const { idle } = run;
    // With someone at the terminal, a turn that ends is just a turn that ends.
    if (idle?.reason !== "unexplained" || !run.facts.unattended || run.pendingRequests > 0 || run.paused) return [];
    // Work that is up for review is not stuck.
    if (reviewOf(run).status !== "none") return [];
    return [
      {
        dueAt: 0,
        cause: "stopped",
        level: "stuck",
        summary: "The agent stopped without finishing or saying why, and nobody is there to prompt it.",
        quote: idle.message ?? run.lastWords ?? undefined,
        advice:
          "Give the loop a goal that says when it is done, and tell the agent to state why it stops, with `loopwatch idle`.",
        layer: "loop",
        suggestedSteer: "Carry on with the task. If you cannot, say why with `loopwatch idle REASON MESSAGE`.",
        evidence: [idle.since.id],
        since: idle.since,
      },
    ];
  },
});
