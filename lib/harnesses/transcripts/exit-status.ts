import type { Outcome } from "@/lib/protocol/events";
import type { Story } from "./story";

function outcomeOf(status: string): Outcome {
  if (/cost|limit|context|forfeit|total_execution_time|timeexceeded/i.test(status)) return "gave_up";
  if (/interrupt|early_exit|exit_command$/i.test(status)) return "cancelled";
  // Handing in a patch says nothing about whether it works.
  return /^submitted$/i.test(status) ? "unknown" : "failed";
}

/** Ends a run by the `exit_status` that SWE-agent and mini-swe-agent write when they stop. */
export function finishByStatus(story: Story, status: string | undefined): void {
  if (!status) return;
  const outcome = outcomeOf(status);
  const summary = outcome === "unknown" ? "The agent submitted its work." : `The agent stopped: ${status}.`;
  story.finish("end", outcome, summary);
}
