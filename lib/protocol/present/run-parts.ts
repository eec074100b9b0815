import type { EventOf } from "../events";
import type { ClosedRequest } from "../history";
import type { Run } from "../runs";

export interface Family {
  /** Each after its parent, and siblings in the order that they started. Children have a depth of 0. */
  members: { run: Run; depth: number }[];
  total: number;
}

export interface ContextUse {
  /** What each of the latest model calls read, in tokens, oldest first. */
  series: number[];
  window: number | null;
  compactions: number;
  compactedAt: number | null;
}

/** `doubt` says that its commit is not the last verified one. */
export type Effect = Omit<EventOf<"effect">, "id" | "at"> & { id: string; at: number; doubt: string | null };
/** `shown` is how the run stood for the person who decided, as the audit log has it. */
export type Settled = { request: ClosedRequest; shown: string[]; doubt: string | null };
