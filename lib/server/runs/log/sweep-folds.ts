import { lt, lte, sql } from "drizzle-orm";
import { isOutage } from "@/db/errors";
import { logQueue, runs } from "@/db/schema/runs";
import { anyRow, rowsOf } from "@/db/sql";
import { FOLD_VERSION } from "@/lib/core/state/run-state";
import type { ServerContext } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";
import { BRIEF_LOCK_MS, settleOnce } from "./settle";

const BUDGET_MS = 500;
const PUT_OFF_MS = 60_000;
/** Runs whose fold threw, and when to try each again. */
const failedFolds = serverState("failed folds", () => new Map<string, number>());

export const anyLeftToFold = (ctx: ServerContext) =>
  sql`${anyRow(logQueue)} or ${anyRow(runs, lte(runs.limitCheckAt, ctx.clock.date()))}
    or ${anyRow(runs, sql`behind`)} or ${anyRow(runs, lt(runs.foldVersion, FOLD_VERSION))}`;

/** Folds what is left over, in this order: queued entries, limits that are due, unfinished refolds, older fold versions. */
export async function sweepFolds(ctx: ServerContext): Promise<void> {
  const until = ctx.clock.monotonic() + BUDGET_MS;
  const putOffUntil = failedFolds(ctx);
  for (const [id, at] of putOffUntil) if (at <= ctx.clock.now()) putOffUntil.delete(id);
  const limit = 100 + putOffUntil.size;
  const rows = await rowsOf<{ id: string }>(
    ctx.db,
    sql`(select distinct run_id as id from ${logQueue} limit ${limit})
        union all (select id from ${runs} where limit_check_at <= ${ctx.clock.date().toISOString()}::timestamptz limit ${limit})
        union all (select id from ${runs} where behind limit ${limit})
        union all (select id from ${runs} where fold_version < ${FOLD_VERSION} order by active_at desc limit ${limit})`,
  );
  const todo = new Set(rows.map(({ id }) => id).filter((id) => !putOffUntil.has(id)));
  for (const id of todo) {
    if (ctx.clock.monotonic() >= until) return;
    try {
      await settleOnce(ctx, todo, id, "main", BRIEF_LOCK_MS);
    } catch (error) {
      if (isOutage(error)) continue;
      ctx.log.error({ err: error, run: id }, "Could not fold a run");
      putOffUntil.set(id, ctx.clock.now() + PUT_OFF_MS);
    }
    await new Promise(setImmediate);
  }
}
