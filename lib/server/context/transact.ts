import { sql } from "drizzle-orm";
import { FIRST_WAIT_MS, type PoolName } from "@/db/database";
import { isDeadlock, isForeignKeyViolation, isLockTimeout } from "@/db/errors";
import { CHANGED, changedIn } from "../platform/bus";
import type { Caller } from "./caller";
import type { Context, Tx } from "./context";

const TRIES = 4;
const LOCK_TIMEOUT_MS = 5000;

export interface TransactOptions {
  lockTimeoutMs?: number;
  /** Ingest holds back until it has committed. */
  urgent?: boolean;
  /** Called when it begins a long wait for a lock. */
  onLockWait?(): void;
}

type Work<C extends Caller, T> = (tx: Tx<C>) => Promise<T>;
type Committed<T> = { result: T; unsettledRuns: Set<string> };

async function commit<C extends Caller, T>(
  ctx: Context<C>,
  pool: PoolName,
  work: Work<C, T>,
  lockTimeoutMs: number,
): Promise<Committed<T>> {
  const { kind, ingestHasLockTimeout } = ctx.database;
  const timeoutIsSet = pool === "ingest" && ingestHasLockTimeout && lockTimeoutMs === FIRST_WAIT_MS;
  for (let tries = 1; ; tries++) {
    const [topics, unsettledRuns] = [new Set<string>(), new Set<string>()];
    const changedProjects = new Set(ctx.caller.kind === "agent" ? [ctx.caller.projectId] : []);
    const lastSteps: (() => Promise<void>)[] = [];
    const afterwards: (() => void)[] = [];
    const announce = (...more: string[]) => {
      for (const topic of more) topics.add(topic);
    };
    try {
      const result = await ctx.database.pools[pool].transaction(async (db) => {
        if (kind === "postgres" && !timeoutIsSet)
          await db.execute(sql.raw(`set local lock_timeout = ${lockTimeoutMs}`));
        const result = await work({
          ...ctx,
          db,
          announce,
          changedProjects,
          unsettledRuns,
          beforeCommit: (step) => lastSteps.push(step),
          afterCommit: (step) => afterwards.push(step),
        });
        for (const step of lastSteps) await step();
        return result;
      });
      for (const step of afterwards) step();
      if (changedProjects.size > 0 && topics.delete(CHANGED)) announce(...[...changedProjects].map(changedIn));
      ctx.bus.emit(topics);
      return { result, unsettledRuns };
    } catch (error) {
      if (tries === TRIES || !(isDeadlock(error) || isForeignKeyViolation(error))) throw error;
    }
  }
}

async function commitDespiteLocks<C extends Caller, T>(
  ctx: Context<C>,
  pool: PoolName,
  work: Work<C, T>,
  { lockTimeoutMs = LOCK_TIMEOUT_MS, onLockWait }: TransactOptions,
): Promise<Committed<T>> {
  try {
    return await commit(ctx, pool, work, Math.min(lockTimeoutMs, FIRST_WAIT_MS));
  } catch (error) {
    if (lockTimeoutMs <= FIRST_WAIT_MS || !isLockTimeout(error)) throw error;
    const deadline = performance.now() + lockTimeoutMs;
    onLockWait?.();
    return ctx.scheduler.waitForLock(pool, () => {
      // One short try even when the queue took all the time, since the lock ahead may have been another run's.
      const left = Math.ceil((deadline - performance.now()) / FIRST_WAIT_MS) * FIRST_WAIT_MS;
      return commit(ctx, pool, work, Math.max(left, FIRST_WAIT_MS));
    });
  }
}

/**
 * Runs `work` in a transaction, and then settles the runs that it affected. It runs again after a deadlock, a held
 * lock or the deletion of a row that it had read, so it must have no effect but through `tx`. On the embedded database, a query through the outer `ctx` would wait
 * for this transaction for ever.
 */
export async function transact<C extends Caller, T>(
  ctx: Context<C>,
  pool: PoolName,
  work: Work<C, T>,
  options: TransactOptions = {},
): Promise<T> {
  const committing = commitDespiteLocks(ctx, pool, work, options);
  const { result, unsettledRuns } = await (options.urgent ? ctx.scheduler.urgently(committing) : committing);
  if (unsettledRuns.size > 0) await ctx.settleRuns([...unsettledRuns]);
  return result;
}
