import { sql } from "drizzle-orm";
import { db } from "@/db/database";
import { isOutage } from "@/db/errors";
import { logQueue, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import { FOLD_VERSION } from "@/lib/diagnosis/state";
import { log } from "@/lib/server/log";
import { BRIEF_LOCK_MS, settleOnce } from "./log/settle";

const BUDGET_MS = 500;
const PUT_OFF_MS = 60_000;
const putOffUntil = new Map<string, number>();

/** Folds what is left over: queued entries first, then limits that are due a look, then unfinished refolds, then runs of an older fold version. */
export async function sweepFolds(): Promise<void> {
  const until = Date.now() + BUDGET_MS;
  for (const [id, at] of putOffUntil) if (at < until) putOffUntil.delete(id);
  const limit = 100 + putOffUntil.size;
  const rows = await rowsOf<{ id: string }>(
    db(),
    sql`(select distinct run_id as id from ${logQueue} limit ${limit})
        union all (select id from ${runs} where limit_check_at <= ${new Date().toISOString()}::timestamptz limit ${limit})
        union all (select id from ${runs} where behind limit ${limit})
        union all (select id from ${runs} where fold_version < ${FOLD_VERSION} order by active_at desc limit ${limit})`,
  );
  const todo = [...new Set(rows.map(({ id }) => id))].filter((id) => !putOffUntil.has(id));
  for (let id = todo.shift(); id && Date.now() < until; id = todo.shift()) {
    try {
      todo.push(...(await settleOnce(id, "main", BRIEF_LOCK_MS)));
    } catch (error) {
      if (isOutage(error)) continue;
      log.error({ err: error, run: id }, "Could not fold a run");
      putOffUntil.set(id, Date.now() + PUT_OFF_MS);
    }
    await new Promise(setImmediate);
  }
}
