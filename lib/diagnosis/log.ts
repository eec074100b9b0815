import type { DirectiveKind } from "@/lib/protocol/directives";
import type { AnyEvent } from "@/lib/protocol/events";
import type { Reason, Verdict } from "@/lib/protocol/runs";
import type { LimitStanding } from "./limits";

/** A reviewer says that the verdict with this event id was wrong. */
export type WrongVerdict = { type: "verdict.marked_wrong"; by: string; note: string } & {
  verdict: Pick<Verdict, "id" | "round" | "ok" | "subject" | "commit">;
};

/** What the server writes into a run's log, beside the harness's events. Stored for good: only ever add to it. */
export type ServerNote =
  | { type: "request.opened"; request: string; blocking: boolean }
  | { type: "request.closed"; request: string; blocking: boolean; status: "decided" | "expired" | "withdrawn" }
  | { type: "directive.sent"; directive: string; kind: DirectiveKind }
  | { type: "directive.applied"; directive: string; kind: DirectiveKind }
  | { type: "finding.dismissed"; reason: Reason; cause: string }
  | { type: "run.closed" }
  | WrongVerdict
  | { type: "limit"; standing: LimitStanding }
  | { type: "descendant.edited" }
  /** A deadline fired. Silence counts from `quietFrom`; `descendantAt` is when a descendant was last active. */
  | { type: "clock"; quietFrom: number; descendantAt?: number };

/** A place in the log, which is ordered by these three in turn. `n` counts arrivals. */
export interface LogPlace {
  at: number;
  seq: number;
  n: number;
}

interface Stamp extends LogPlace {
  id: string;
  receivedAt: number;
}

export interface EventEntry extends Stamp {
  origin: "event";
  body: AnyEvent;
  /** A later event reports the same `call`, and counts instead. */
  superseded: boolean;
}

export interface NoteEntry extends Stamp {
  origin: "server";
  body: ServerNote;
}

export type LogEntry = EventEntry | NoteEntry;

export function byPlace(a: LogPlace, b: LogPlace): number {
  return a.at - b.at || a.seq - b.seq || a.n - b.n;
}

/** Of the events in a run that share this key, only the last counts. */
export function supersedeKey(event: AnyEvent & { call?: unknown }): string | null {
  const repeatable = event.type === "usage" || event.type === "tool.finished";
  return repeatable && typeof event.call === "string" ? `${event.type} ${event.source ?? "live"} ${event.call}` : null;
}
