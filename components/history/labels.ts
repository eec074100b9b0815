import type { Outcome } from "@/lib/protocol/events";
import type { ENDINGS } from "@/lib/protocol/history";
import type { Reason, RunStateName } from "@/lib/protocol/runs";

export const STATES: Record<RunStateName, string> = {
  working: "Working",
  waiting: "Waiting",
  stuck: "Stuck",
  paused: "Paused",
  idle: "Idle",
  finished: "Finished",
};

export const OUTCOMES: Record<Outcome, string> = {
  succeeded: "Succeeded",
  failed: "Failed",
  gave_up: "Gave up",
  cancelled: "Cancelled",
  unknown: "Unknown",
};

export const DECIDED: Record<(typeof ENDINGS)[number], string> = {
  approved: "Approved",
  rejected: "Rejected",
  answered: "Answered",
  expired: "Expired",
  withdrawn: "Withdrawn",
};

export const FINDINGS: Record<Reason, string> = {
  repeating: "Repeated a step",
  cycling: "Went in circles",
  same_error: "Same error",
  same_failure: "Same failure",
  edit_churn: "Edited back and forth",
  fruitless: "Got nowhere",
  no_progress: "No progress",
  empty_pass: "Empty pass",
  tests_dropped: "Tests dropped",
  unverified_claim: "Unverified claim",
  broken_environment: "Broken environment",
  check_bypassed: "Bypassed a check",
  bouncing: "Bounced between nodes",
  silent: "Went silent",
  tool_hung: "Hung tool",
  stopped_without_reason: "Stopped unexplained",
  resource_down: "Resource down",
  over_limit: "Near or over a limit",
};

/** A filter: a choice among `options` (value and label), a day, or else text. */
export interface Filter {
  name: string;
  label: string;
  options?: [string, string][];
  day?: "start" | "end";
}

export const asOptions = (values: string[]) => values.map((value): [string, string] => [value, value]);

export const PERIOD: Filter[] = [
  { name: "from", label: "From", day: "start" },
  { name: "to", label: "To", day: "end" },
];

export function linkTo(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
