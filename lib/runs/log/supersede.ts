import { type SQL, sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { Tx } from "@/db/transact";
import type { LogPlace } from "@/lib/diagnosis/log";

/** Leaves only the last report of each call counting. `calls` selects a `run_id` and a `key`, of runs that are locked. */
export function supersedeOlder(tx: Tx, calls: SQL): Promise<(LogPlace & { run_id: string })[]> {
  // By row address: given a join back to the log, the planner may repeat the search for every entry of the run.
  return rowsOf(
    tx,
    sql`update ${runLog} set superseded = true where ctid = any(array(
          select older.ctid from (${calls}) as call,
          lateral (select ctid from ${runLog} where run_id = call.run_id and supersede_key = call.key and not superseded
                   order by at desc, seq desc, n desc offset 1) as older))
        returning run_id, at, seq, n`,
  );
}
