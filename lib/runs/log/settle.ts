import { setImmediate as yieldToOthers } from "node:timers/promises";
import { eq } from "drizzle-orm";
import type { Lane } from "@/db/database";
import { isOutage } from "@/db/errors";
import { logQueue } from "@/db/schema/runs";
import { type Tx, transact } from "@/db/transact";
import { log } from "@/lib/server/log";
import { advanceRuns } from "./advance";
import { advanceOf } from "./append";
import { type LockedRun, lockRun } from "./lock";
import { drainQueue } from "./queue";

/** Long enough to wait out a slice of ingest, short enough that a person does not notice. */
export const BRIEF_LOCK_MS = 150;
const BRIEF_ROUNDS = 4;

/** Folds what is queued for a run that this transaction has locked. Gives the runs that are still unsettled. */
export async function settleLocked(tx: Tx, run: LockedRun): Promise<string[]> {
  const advances = [advanceOf(run)];
  await drainQueue(tx, advances);
  return advanceRuns(tx, advances);
}

/** One transaction's worth of settling. */
export function settleOnce(runId: string, lane: Lane, lockTimeoutMs?: number): Promise<string[]> {
  return transact(
    lane,
    async (tx) => {
      const run = await lockRun(tx, runId);
      if (run) return settleLocked(tx, run);
      await tx.delete(logQueue).where(eq(logQueue.runId, runId));
      return [];
    },
    lockTimeoutMs,
  );
}

/** Brings these runs, and any that they affect, fully up to date with their logs. */
export async function settleRuns(runIds: string[]): Promise<void> {
  const todo = [...new Set(runIds)];
  for (let runId = todo.shift(); runId; runId = todo.shift()) {
    await yieldToOthers();
    todo.push(...(await settleOnce(runId, "ingest")).filter((next) => !todo.includes(next)));
  }
}

/** For after a person's action, which has committed and must not wait or fail: the sweep does what this cannot. */
export async function trySettle(runIds: string[]): Promise<void> {
  const todo = [...new Set(runIds)];
  const rounds = todo.length + BRIEF_ROUNDS;
  for (let round = 0; round < rounds && todo[round]; round++) {
    try {
      todo.push(...(await settleOnce(todo[round] ?? "", "main", BRIEF_LOCK_MS)));
    } catch (error) {
      if (!isOutage(error)) log.error({ err: error, run: todo[round] }, "Could not fold a run");
    }
  }
}
