import { CLOCK_TOLERANCE_MS, SENT_AT_HEADER } from "@/lib/protocol/sender-clock";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";
import type { Incoming } from "@/lib/server/platform/incoming";
import { parseTimestamp } from "@/lib/text/timestamp";

/** Several machines may share a token. */
const KEPT_PER_TOKEN = 32;

export interface ClockOffset {
  /** By this call alone. */
  measured: number;
  /** What is added to its dates. */
  correction: number;
}

const offsetsByToken = serverState("clock offsets", () => new Map<string, number[]>());

/**
 * How far the sender's clock is behind the server's, or null if it does not say. Call it before the body is read.
 * Each measurement includes that call's delay, so a known offset is used again: a new one could swap two events.
 */
export function clockOffsetOf(ctx: Context<Agent>, request: Incoming): ClockOffset | null {
  const sent = parseTimestamp(request.headers.get(SENT_AT_HEADER) ?? "");
  if (!sent) return null;
  const measured = Math.round(ctx.clock.now() - sent.at);
  const known = offsetsByToken(ctx).get(ctx.caller.tokenId) ?? [];
  const error = (offset: number) => Math.abs(offset - measured);
  const nearest = known.reduce((best, offset) => (error(offset) < error(best) ? offset : best), 0);
  if (error(nearest) <= CLOCK_TOLERANCE_MS) return { measured, correction: nearest };
  offsetsByToken(ctx).set(ctx.caller.tokenId, [...known, measured].slice(-KEPT_PER_TOKEN));
  return { measured, correction: measured };
}
