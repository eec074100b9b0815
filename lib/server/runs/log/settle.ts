// A transaction folds only the runs that it has locked. Settling folds what it left queued for others, such as a parent,
// or a run whose request was decided.

import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { PoolName } from "@/db/database";
import { isOutage } from "@/db/errors";
import type { Context, Tx } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { discardQueued } from "./queue";
import { writeRun } from "./write";

/** Long enough to wait out a slice of ingest, short enough that a person does not notice. */
export const BRIEF_LOCK_MS = 150;
/** A Stop queues an entry for every descendant, and the person must not wait for hundreds of folds. */
const BRIEF_TRANSACTIONS = 16;

/** A context whose transactions add the runs that they leave unsettled to `runIds`, in place of settling them. */
function collectingInto<C extends Context>(ctx: C, runIds: Set<string>): C {
  const settleRuns = async (more: string[]) => {
    for (const id of more) runIds.add(id);
  };
  return { ...ctx, settleRuns };
}

/** One transaction's worth of settling. Takes the run out of `todo`, and adds those that are then unsettled. */
export function settleOnce(ctx: Context, todo: Set<string>, runId: string, pool: PoolName, lockTimeoutMs?: number) {
  todo.delete(runId);
  const settle = async (tx: Tx) => (await writeRun(tx, runId, async () => true)) ?? discardQueued(tx, [runId]);
  return transact(collectingInto(asServer(ctx), todo), pool, settle, { lockTimeoutMs });
}

/** The usual `settleRuns`. The caller's own work has committed, so this never waits long or fails: the sweep does the rest. */
export async function settleBriefly(ctx: Context, runIds: string[]): Promise<void> {
  const todo = new Set(runIds);
  let transactions = 0;
  // Iterating a set also visits what is added meanwhile.
  for (const runId of todo) {
    if (++transactions > BRIEF_TRANSACTIONS) return;
    try {
      await settleOnce(ctx, todo, runId, "main", BRIEF_LOCK_MS);
    } catch (error) {
      if (!isOutage(error)) ctx.log.error({ err: error, run: runId }, "Could not fold a run");
    }
  }
}

/** For ingest: settles fully, and only once, all that the transactions of `work` affect. A read after it sees everything. */
export async function settleAfter<C extends Context, T>(ctx: C, work: (ctx: C) => Promise<T>): Promise<T> {
  const todo = new Set<string>();
  const result = await work(collectingInto(ctx, todo));
  for (const runId of todo) {
    await yieldToOthers();
    await settleOnce(ctx, todo, runId, "ingest");
  }
  return result;
}
