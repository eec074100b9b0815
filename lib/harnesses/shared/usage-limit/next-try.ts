import { readResetTime } from "./reset-time";

/** `resetsAt` is from the harness's own fields. */
export type UsageLimit = { message: string; resetsAt?: number };

/** `isGuess`: the provider named no time that is still to come. */
export type NextTry = { at: number; isGuess: boolean };

/** A harness's own retry that comes sooner is too short to show as idle. */
export const BRIEF_RETRY_MS = 60_000;
const FIRST_BACKOFF_MS = 60_000;
const LONGEST_BACKOFF_MS = 30 * 60_000;
/** About a day of backing off, which outlasts a daily quota. */
const MOST_GUESSES = 52;
/** OpenAI's words for an empty account are also Google's for a quota that resets, which links to its rate limits. */
const NEEDS_PAYMENT =
  /insufficient.(?:quota|balance|credits)|credit balance|spend(?:ing)? (?:cap|limit)|out of credits|plan and billing(?!.{0,200}rate-limit)/is;

export const resetOf = ({ message, resetsAt }: UsageLimit, now: number) => resetsAt ?? readResetTime(message, now);

const backoffMs = (waits: number) => Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** waits);

/** When to try again, after so many waits in a row that did not help. Null if waiting will not lift this limit. */
export function nextTry(limit: UsageLimit, waits: number, now: number): NextTry | null {
  const reset = resetOf(limit, now);
  if (waits >= MOST_GUESSES || (reset === undefined && NEEDS_PAYMENT.test(limit.message))) return null;
  if (reset === undefined || reset <= now) return { at: now + backoffMs(waits), isGuess: true };
  // A provider that keeps saying "in a second" is believed three times.
  return { at: Math.max(reset, waits < 3 ? 0 : now + backoffMs(waits - 3)), isGuess: false };
}

/** The event for a run that waits until then, and that a resume wakes sooner. */
export const outOfQuota = ({ message }: UsageLimit, { at, isGuess }: NextTry) =>
  ({
    type: "run.idle",
    reason: "rate_limited",
    message: isGuess ? `${message} (The reset time is unknown, so it keeps trying.)` : message,
    until: at,
    retries: true,
  }) as const;
