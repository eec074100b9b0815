import { and, eq, lte, sql } from "drizzle-orm";
import { isOutage } from "@/db/errors";
import { runs } from "@/db/schema/runs";
import { anyRow } from "@/db/sql";
import { detectorOf } from "@/lib/core/detectors/all";
import type { ServerNote } from "@/lib/core/log";
import type { RunState } from "@/lib/core/state/run-state";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { descendantsOf } from "../family";
import type { OpenRun } from "./append";
import { queueServerEntries } from "./queue";
import { BRIEF_LOCK_MS } from "./settle";
import { noteAwake } from "./uptime";
import { writeRun } from "./write";

const PER_SWEEP = 200;
const PUT_OFF_MS = 60_000;

/** When a descendant was last active. One that waits for a person, or is inside a tool call, is active now. */
async function descendantActivity(tx: Tx, runId: string, now: number): Promise<number | undefined> {
  const [family] = await tx.db
    .select({
      heardAt: sql<number | null>`(extract(epoch from max(${runs.heardAt})) * 1000)::float8`,
      busy: sql<boolean | null>`bool_or(${runs.state} in ('waiting', 'paused')
        or (${runs.state} = 'working' and json_array_length(${runs.summary} -> 'openTools') > 0))`,
    })
    .from(runs)
    .where(sql`${runs.id} in ${descendantsOf(runId)}`);
  return family?.busy ? now : (family?.heardAt ?? undefined);
}

function clockNote(state: RunState, descendantAt: number | undefined, awakeSince: number): ServerNote {
  // A run cannot be heard while the server is down. One that was already presumed dead gets no such grace.
  const presumedDead = state.open.some(({ reason }) => detectorOf(reason).presumedDead);
  const quietFrom = Math.max(state.clock.quietFrom, descendantAt ?? 0, presumedDead ? 0 : awakeSince);
  return { type: "clock", quietFrom, descendantAt };
}

async function fireDeadline(tx: Tx, { run }: OpenRun, awakeSince: number): Promise<void> {
  const now = tx.clock.now();
  // An event, or another server, may have got here first.
  if (!run.fold || !run.deadlineAt || run.deadlineAt.getTime() > now) return;
  const note = clockNote(run.fold, await descendantActivity(tx, run.id, now), awakeSince);
  await queueServerEntries(tx, [{ runId: run.id, note }]);
}

const hasPassed = (ctx: ServerContext) => lte(runs.deadlineAt, ctx.clock.date());

export const anyDeadlinePassed = (ctx: ServerContext) => anyRow(runs, hasPassed(ctx));

/** Writes the clock into the log of each run whose deadline has passed. */
export async function sweepDeadlines(ctx: ServerContext): Promise<void> {
  const isDue = hasPassed(ctx);
  const due = await ctx.db.select({ id: runs.id }).from(runs).where(isDue).orderBy(runs.deadlineAt).limit(PER_SWEEP);
  noteAwake(ctx);
  for (const { id } of due) {
    const awakeSince = noteAwake(ctx);
    try {
      const fire = (tx: Tx) => writeRun(tx, id, (open) => fireDeadline(tx, open, awakeSince));
      await transact(ctx, "main", fire, { lockTimeoutMs: BRIEF_LOCK_MS });
    } catch (error) {
      if (isOutage(error)) continue;
      ctx.log.error({ err: error, run: id }, "Could not sweep a run's deadline");
      // Put off, so that it cannot crowd out the rest.
      await ctx.db
        .update(runs)
        .set({ deadlineAt: new Date(ctx.clock.now() + PUT_OFF_MS) })
        .where(and(eq(runs.id, id), isDue));
    }
    await new Promise(setImmediate);
  }
}
