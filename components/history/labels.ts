import type { Outcome } from "@/lib/protocol/events";
import type { ENDINGS } from "@/lib/protocol/history";
import type { RunStateName } from "@/lib/protocol/runs";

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
