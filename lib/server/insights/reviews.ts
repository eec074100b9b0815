import { sql } from "drizzle-orm";
import { runLog, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { ReviewRecord } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import type { Period } from "./time-spent";

/** The period's reviews by model, most reviewed first. A loop has the model of its attempts. */
export function reviewsOf(ctx: Context, { from, where }: Period): Promise<ReviewRecord[]> {
  return rowsOf<ReviewRecord>(
    ctx.db,
    sql`
    select coalesce(${runs.summary} ->> 'model',
        (select max(child.summary ->> 'model') from ${runs} as child where child.parent_id = ${runs.id})) as model,
      count(*) filter (where log.body ->> 'outcome' = 'accepted')::int as accepted,
      count(*) filter (where log.body ->> 'outcome' = 'sent_back')::int as "sentBack",
      percentile_cont(0.5) within group (order by (log.body ->> 'waitedMs')::float8) as "medianWaitMs"
    from ${runLog} as log join ${runs} on ${runs.id} = log.run_id
    where log.type = 'review.recorded' and log.origin = 'server' and log.received_at >= ${from.getTime()}::float8
      and ${where} and ${projectInScope(ctx, runs.projectId)}
    group by 1 order by count(*) desc, 1`,
  );
}
