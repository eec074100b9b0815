import { and, eq, lte, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { isOutage } from "@/db/errors";
import { runs } from "@/db/schema/runs";
import { type Tx, transact } from "@/db/transact";
import type { ServerNote } from "@/lib/diagnosis/log";
import type { RunState } from "@/lib/diagnosis/state";
import { log } from "@/lib/server/log";
import { descendantsOf } from "./family";
import { lockRun } from "./log/lock";
import { queueNotes } from "./log/queue";
import { BRIEF_LOCK_MS, settleLocked } from "./log/settle";

const PER_SWEEP = 200;
const PUT_OFF_MS = 60_000;

/** When a descendant was last active. One that waits for a person, or is inside a tool call, is active now. */
async function descendantActivity(tx: Tx, runId: string, now: number): Promise<number | undefined> {
  const [family] = await tx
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
  // A run cannot be heard while the server is down. One that was already thought dead gets no such grace.
  const thoughtDead = state.open.some(({ reason }) => reason === "silent" || reason === "tool_hung");
  const quietFrom = Math.max(state.clock.quietFrom, descendantAt ?? 0, thoughtDead ? 0 : awakeSince);
  return { type: "clock", quietFrom, descendantAt };
}

async function fireDeadline(tx: Tx, runId: string, awakeSince: number): Promise<void> {
  const run = await lockRun(tx, runId);
  const now = Date.now();
  // An event, or another server, may have got here first.
  if (!run?.fold || !run.deadlineAt || run.deadlineAt.getTime() > now) return;
  const note = clockNote(run.fold, await descendantActivity(tx, runId, now), awakeSince);
  await queueNotes(tx, [{ runId, note }]);
  await settleLocked(tx, run);
}

/** Writes the clock into the log of each run whose deadline has passed. `awakeSince`: this server's last downtime. */
export async function sweepDeadlines(awakeSince: number): Promise<void> {
  const isDue = lte(runs.deadlineAt, new Date());
  const due = await db().select({ id: runs.id }).from(runs).where(isDue).orderBy(runs.deadlineAt).limit(PER_SWEEP);
  for (const { id } of due) {
    try {
      await transact("main", (tx) => fireDeadline(tx, id, awakeSince), BRIEF_LOCK_MS);
    } catch (error) {
      if (isOutage(error)) continue;
      log.error({ err: error, run: id }, "Could not sweep a run's deadline");
      // Put off, so that it cannot crowd out the rest.
      await db()
        .update(runs)
        .set({ deadlineAt: new Date(Date.now() + PUT_OFF_MS) })
        .where(and(eq(runs.id, id), isDue));
    }
    await new Promise(setImmediate);
  }
}
