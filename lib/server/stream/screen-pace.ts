import type { ScreenKind } from "@/lib/protocol/operations/server";
import type { ChangeKind, RunChange } from "@/lib/server/runs/change-topic";
import { GATHER_MS } from "./pacer";

/** What a stream is for. Without a screen, it is told of every change alike. */
export interface Subject {
  screen?: ScreenKind;
  runId?: string | null;
}

/** The event to send, and the least time since the one before. A client may put off `activity`, and not `change`. */
export type Pace = { event: "change" | "activity"; gapMs: number; delayMs?: number };

const AT_ONCE: Pace = { event: "change", gapMs: 250 };
/** A new request is one commit, and an agent waits for it. */
const ASKED: Pace = { ...AT_ONCE, delayMs: 0 };
const ANY_CHANGE: Pace = { event: "change", gapMs: 700 };
const SOON: Pace = { event: "activity", gapMs: 3000 };
const LATER: Pace = { event: "activity", gapMs: 10_000 };

const OWN_RUN = { asked: ASKED, request: AT_ONCE, status: ANY_CHANGE, proof: ANY_CHANGE, activity: SOON };
/** The count of waiting requests is on every screen. */
const ELSEWHERE: Partial<Record<ChangeKind, Pace>> = { asked: SOON, request: SOON, status: LATER };

/**
 * Screens that all render at one moment slow each other, and a new request would have to wait for them. So for anything
 * else, each is told at a moment of its own. A single one does not wait.
 */
const spread = (pace: Pace, streams: number): Pace => ({
  ...pace,
  delayMs: GATHER_MS + Math.random() * Math.min(1600, (streams - 1) * 400),
});

/** Soon after a quiet spell. In a busy one, all open screens together render for this four times a second. */
export const statusPace = (streams: number) =>
  spread({ event: "change", gapMs: Math.max(700, streams * 250) }, streams);

/** Null if the screen shows nothing of the change. `streams` is how many are open on this server. */
export function paceOf({ screen, runId }: Subject, change: RunChange | null, streams: number): Pace | null {
  if (!screen) return ANY_CHANGE;
  if (!change) return spread(AT_ONCE, streams);
  const { kind } = change;
  if (screen === "run" && runId && (change.runId === runId || change.parentId === runId)) return OWN_RUN[kind];
  if (screen === "run" || screen === "settings") return ELSEWHERE[kind] ?? null;
  if (kind === "asked") return ASKED;
  if (kind === "request") return spread(AT_ONCE, streams);
  if (kind === "status") return statusPace(streams);
  // The rest arrives on Now as rows.
  if (screen === "now") return null;
  return kind === "proof" ? statusPace(streams) : LATER;
}
