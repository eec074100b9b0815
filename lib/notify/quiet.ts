import type { NoticeKind, Preferences } from "@/lib/protocol/notify";
import type { News } from "./news";

const MINUTE_MS = 60_000;
/** How long someone at the desk gets to notice their terminal. */
const DESK_MS = 3 * MINUTE_MS;
const DESK_RECHECK_MS = 5000;
/** A finding that returns is held this long after it was last sent, and twice as long each time. */
const RETURN_MS = 30 * MINUTE_MS;
const REMINDER = { leadMs: 10 * MINUTE_MS, shortestLifeMs: 2 * MINUTE_MS };

export type Ruling = { kind: "send" } | { kind: "skip"; why: string } | { kind: "hold"; why: string; until: number };

/** What this destination was already told. */
export interface Told {
  /** When this very thing was sent before. */
  sentAt: number[];
  /** Another of its group was sent, and is still so. */
  groupKnown: boolean;
}

const SWITCHES = {
  request: "requests",
  reminder: "requests",
  stuck: "stuck",
  schedule: "stuck",
  finished: "finished",
} as const;

export const wants = (preferences: Preferences, kind: NoticeKind) => preferences[SWITCHES[kind]];

export const concerns = (preferences: Preferences, news: News) =>
  wants(preferences, news.kind) && (preferences.project === null || preferences.project === news.project);

export function isQuiet({ from, to, timeZone }: NonNullable<Preferences["quietHours"]>, now: number): boolean {
  const clock = new Date(now).toLocaleTimeString("en-GB", { timeZone, hourCycle: "h23" }).slice(0, 5);
  return from < to ? from <= clock && clock < to : from <= clock || clock < to;
}

/** When to remind of a request, or null if it lives too briefly for a second message to help. */
export function reminderTime(askedAt: Date, expiresAt: Date): Date | null {
  const life = expiresAt.getTime() - askedAt.getTime();
  return life < REMINDER.shortestLifeMs ? null : new Date(expiresAt.getTime() - Math.min(REMINDER.leadMs, life / 4));
}

/** Whether to send news that was queued at `queuedAt`. What is held is judged afresh later. */
export function ruleOn(
  news: News | undefined,
  preferences: Preferences,
  told: Told,
  queuedAt: number,
  now: number,
): Ruling {
  if (!news?.open) return { kind: "skip", why: "It was over before it was sent." };
  if (news.muted) return { kind: "skip", why: "The run is muted." };
  if (!concerns(preferences, news)) return { kind: "skip", why: "This kind of news was switched off." };
  const lastSent = Math.max(...told.sentAt);
  if (lastSent >= queuedAt) return { kind: "skip", why: "An earlier message already says so." };
  if (told.groupKnown) return { kind: "skip", why: "An earlier message has the same cause." };

  const { quietHours } = preferences;
  if (quietHours && isQuiet(quietHours, now)) {
    // Judged each minute, since the clocks, the time zone or the hours may change during the night.
    const until = now - (now % MINUTE_MS) + MINUTE_MS;
    return { kind: "hold", why: `Quiet hours, until ${quietHours.to} in ${quietHours.timeZone}.`, until };
  }
  if (news.atDeskSince && now < news.atDeskSince.getTime() + DESK_MS) {
    return { kind: "hold", why: "Its terminal shows it, and the host is at the desk.", until: now + DESK_RECHECK_MS };
  }
  const calmAt = lastSent + RETURN_MS * 2 ** (told.sentAt.length - 1);
  if (news.kind === "stuck" && now < calmAt) {
    return {
      kind: "hold",
      why: "It came back soon after the last message, and is sent only if it lasts.",
      until: calmAt,
    };
  }
  return { kind: "send" };
}
