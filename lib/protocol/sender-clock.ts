/** The header in which a sender says what its clock shows as it sends: ISO 8601, or Unix seconds or milliseconds. */
export const SENT_AT_HEADER = "loopwatch-sent-at";

/** A slow upload through a proxy looks like a clock that is this slow, so a smaller offset is ignored. */
export const CLOCK_TOLERANCE_MS = 30_000;

/** A date further ahead than this is replaced by the time of arrival. */
export const MAX_AHEAD_MS = 5 * 60_000;
