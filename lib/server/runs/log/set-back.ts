// Once the server's clock is set back, a run's log ends in the future, and new events would be put before old ones.
// Until the clock has caught up, they are dated just after that end instead, closer together but in the same order.

import type { Draft, EventEntry } from "@/lib/core/log";
import { stampedAt } from "@/lib/core/progress/arrivals";
import { CLOCK_TOLERANCE_MS, MAX_AHEAD_MS } from "@/lib/protocol/sender-clock";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";
import type { LockedRun } from "./lock";

/** The clocks of several server processes may differ by this much. */
const PROCESS_SKEW_MS = 1000;
/** How many times closer together the dates are put. */
const SQUEEZE = 100;
const KEPT_RUNS = 10_000;

/** When the clock was found to be behind a run's log, and where that log ended. */
interface SetBack {
  noticedAt: number;
  logEnd: number;
}

const setBacksOf = serverState("clock set-backs", () => new Map<string, SetBack>());

/** What is dated from here on counts as later than all that the log held. */
const freshFrom = ({ noticedAt }: SetBack) => noticedAt - CLOCK_TOLERANCE_MS;

const lift = (setBack: SetBack, at: number) => Math.max(at, setBack.logEnd + (at - freshFrom(setBack)) / SQUEEZE);

/** The clock is read under the run's lock, so no concurrent request can explain a later arrival in the log. */
function setBackOf(ctx: Context, run: LockedRun): SetBack | undefined {
  const setBacks = setBacksOf(ctx);
  const known = setBacks.get(run.id);
  const now = ctx.clock.now();
  const lifted = known ? lift(known, now) : now;
  const heardAt = Math.max(run.heardAt?.getTime() ?? 0, run.fold?.clock.quietFrom ?? 0);
  const behindMs = Math.max(heardAt, run.tailAt - MAX_AHEAD_MS) - lifted;
  if (behindMs <= (lifted > now ? 0 : PROCESS_SKEW_MS)) return known;
  const noticed = { noticedAt: now, logEnd: Math.max(heardAt, run.tailAt) };
  setBacks.set(run.id, noticed);
  const [oldest] = setBacks.keys();
  if (oldest && setBacks.size > KEPT_RUNS) setBacks.delete(oldest);
  return noticed;
}

function liftEvent(setBack: SetBack, draft: Omit<EventEntry, "n">): Draft {
  const { at, clockOffset = null } = draft;
  const receivedAt = lift(setBack, draft.receivedAt);
  if (at < freshFrom(setBack)) {
    // How long the log had been silent is unknown, so with no offset a late edit casts doubt on a pass.
    const shift = clockOffset === null ? 0 : setBack.logEnd - setBack.noticedAt;
    return { ...draft, at: at + shift, receivedAt, clockOffset: null };
  }
  const stamped = stampedAt(draft);
  const offset = clockOffset === null ? null : lift(setBack, stamped + clockOffset) - stamped;
  return { ...draft, at: lift(setBack, at), receivedAt, clockOffset: offset };
}

/** Dates a new entry after a locked run's log, if the server's clock is behind that. */
export function afterSetBack(ctx: Context, run: LockedRun, draft: Draft): Draft {
  const setBack = setBackOf(ctx, run);
  if (!setBack) return draft;
  if (draft.origin === "event") return draft.body.source === "import" ? draft : liftEvent(setBack, draft);
  // The server's other entries are put at the end of the log in any case.
  const at = lift(setBack, draft.receivedAt);
  return draft.body.type.startsWith("descendant.") && at > draft.receivedAt ? { ...draft, at } : draft;
}
