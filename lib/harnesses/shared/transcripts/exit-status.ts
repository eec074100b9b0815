import type { Outcome } from "@/lib/protocol/events";
import type { EventBuilder } from "./event-builder";

function outcomeOf(status: string): Outcome {
  if (/cost|limit|context|forfeit|total_execution_time|timeexceeded/i.test(status)) return "gave_up";
  if (/interrupt|early_exit|exit_command$/i.test(status)) return "cancelled";
  // Handing in a patch says nothing about whether it works.
  return /^submitted$/i.test(status) ? "unknown" : "failed";
}

/** Ends a run by the `exit_status` of a benchmark agent's trajectory. */
export function finishByStatus(builder: EventBuilder, status: string | undefined): void {
  if (!status) return;
  const outcome = outcomeOf(status);
  const summary = outcome === "unknown" ? "The agent submitted its work." : `The agent stopped: ${status}.`;
  builder.finishRun("end", outcome, summary);
}
