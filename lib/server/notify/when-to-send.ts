import type { NoticeKind, Preferences } from "@/lib/protocol/notify";
import { MINUTE_MS } from "@/lib/values/durations";
import { type Reader, whyWithheld } from "./recipients";
import type { ResolvedNotice } from "./resolve-notices";

/** How long someone at the desk gets to notice their terminal. */
const DESK_MS = 3 * MINUTE_MS;
const DESK_RECHECK_MS = 5000;
/** A finding that returns is held this long after it was last sent, and twice as long each time. */
const RETURN_MS = 30 * MINUTE_MS;
/** A finding that arrives later than `afterMs` may be from a backlog, whose rest is given `waitMs` to clear it. */
const BACKLOG = { afterMs: 10 * MINUTE_MS, waitMs: 15 * MINUTE_MS };
/** A run whose latest event arrived this late is history. A sender that mistakes its time zone is out by less. */
const HISTORY = { afterMs: 15 * 60 * MINUTE_MS, recheckMs: 5 * MINUTE_MS, giveUpMs: 24 * 60 * MINUTE_MS };
const REMINDER = { leadMs: 10 * MINUTE_MS, shortestLifeMs: 2 * MINUTE_MS };

export type Disposition =
  { kind: "send" } | { kind: "skip"; why: string } | { kind: "hold"; why: string; until: number };

/** What this destination was already told. */
export interface SentBefore {
  /** When this very thing was sent before. */
  sentAt: number[];
  /** Another notice of its group was sent, and is still open. */
  groupKnown: boolean;
}

const SWITCHES = {
  request: "requests",
  escalation: "requests",
  reminder: "requests",
  stuck: "stuck",
  schedule: "stuck",
  review: "review",
  finished: "finished",
} as const;

export const wants = (preferences: Preferences, kind: NoticeKind) => preferences[SWITCHES[kind]] ?? true;

export const concerns = (preferences: Preferences, notice: ResolvedNotice) =>
  wants(preferences, notice.kind) && (preferences.project === null || preferences.project === notice.project);

export function isQuiet({ from, to, timeZone }: NonNullable<Preferences["quietHours"]>, now: number): boolean {
  const clock = new Date(now).toLocaleTimeString("en-GB", { timeZone, hourCycle: "h23" }).slice(0, 5);
  return from < to ? from <= clock && clock < to : from <= clock || clock < to;
}

/** When to remind of a request, or null if it lives too briefly for a second message to help. */
export function reminderTime(askedAt: Date, expiresAt: Date): Date | null {
  const life = expiresAt.getTime() - askedAt.getTime();
  return life < REMINDER.shortestLifeMs ? null : new Date(expiresAt.getTime() - Math.min(REMINDER.leadMs, life / 4));
}

/** Whether to send a notice that was queued at `queuedAt`. What is held is judged afresh later. */
export function dispositionOf(
  notice: ResolvedNotice | undefined,
  { preferences, reader }: { preferences: Preferences; reader: Reader },
  sentBefore: SentBefore,
  queuedAt: number,
  now: number,
): Disposition {
  if (!notice?.open) return { kind: "skip", why: "It was over before it was sent." };
  const withheld = whyWithheld(notice.recipients, reader);
  if (withheld) return { kind: "skip", why: withheld };
  if (notice.muted) return { kind: "skip", why: "The run is muted." };
  if (!concerns(preferences, notice)) return { kind: "skip", why: "This kind of news was switched off." };
  const lastSent = Math.max(...sentBefore.sentAt);
  if (lastSent >= queuedAt) return { kind: "skip", why: "An earlier message already says so." };
  if (sentBefore.groupKnown) return { kind: "skip", why: "An earlier message has the same cause." };

  if ((notice.runLateMs ?? 0) > HISTORY.afterMs) {
    const why = "It is history: the run's events arrived long after they took place.";
    // The run may yet catch up with the present, and still be stuck then.
    const mayCatchUp = notice.kind !== "finished" && now < queuedAt + HISTORY.giveUpMs;
    return mayCatchUp ? { kind: "hold", why, until: now + HISTORY.recheckMs } : { kind: "skip", why };
  }
  if ((notice.lateMs ?? 0) > BACKLOG.afterMs && now < queuedAt + BACKLOG.waitMs) {
    return { kind: "hold", why: "It arrived late, and is sent only if it lasts.", until: queuedAt + BACKLOG.waitMs };
  }
  const { quietHours } = preferences;
  if (quietHours && isQuiet(quietHours, now)) {
    // Judged each minute, since the clocks, the time zone or the hours may change during the night.
    const until = now - (now % MINUTE_MS) + MINUTE_MS;
    return { kind: "hold", why: `Quiet hours, until ${quietHours.to} in ${quietHours.timeZone}.`, until };
  }
  if (notice.atDeskSince && now < notice.atDeskSince.getTime() + DESK_MS) {
    return { kind: "hold", why: "Its terminal shows it, and the host is at the desk.", until: now + DESK_RECHECK_MS };
  }
  const calmAt = lastSent + RETURN_MS * 2 ** (sentBefore.sentAt.length - 1);
  if (notice.kind === "stuck" && now < calmAt) {
    return {
      kind: "hold",
      why: "It came back soon after the last message, and is sent only if it lasts.",
      until: calmAt,
    };
  }
  return { kind: "send" };
}
