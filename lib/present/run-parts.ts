import type { EventOf } from "../protocol/events";
import type { Evidence } from "../protocol/fields";
import type { ClosedRequest } from "../protocol/history";
import type { Run, Verdict } from "../protocol/runs";

export interface Family {
  /** Each after its parent, and siblings with trouble first, then by their start. Children have a depth of 0. */
  members: { run: Run; depth: number }[];
  total: number;
  /** The ids of those that have done nothing since a decision that they do not have. */
  heldUp?: Set<string>;
}

/** The agent's latest message in full, with what it attached or captured since it was last prompted. */
export interface LastWords {
  text: string | null;
  evidence: Evidence[];
}

/** The latest verdict on each subject, and counts of them all. */
export interface ClaimList {
  items: (Verdict & { subject: string; status: "rejected" | "unproven" | "passed" })[];
  total: number;
  rejected: number;
  unproven: number;
}

export interface ContextUse {
  /** What each of the latest model calls read, in tokens, oldest first. */
  series: number[];
  window: number | null;
  compactions: number;
  compactedAt: number | null;
}

/** `commitWarning` is set when its commit is not the last verified one. */
export type Effect = Omit<EventOf<"effect">, "id" | "at"> & { id: string; at: number; commitWarning: string | null };
/** `shown` is how the run stood for the person who decided, as the audit log has it. */
export type DecisionRecord = { request: ClosedRequest; shown: string[]; commitWarning: string | null };
