import { type SQL, sql } from "drizzle-orm";
import { spend } from "@/db/schema/money";
import { runs } from "@/db/schema/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

export interface SpendQuery {
  from: Date;
  /** Not included. */
  to?: Date;
  projectId?: string;
}

/**
 * A relation to select from, with a row for each call to a model that the caller may see, and each dollar in one row:
 * `run_id`, `project_id`, `source`, `at`, `model`, `input_tokens`, `output_tokens`, `cache_read_tokens`,
 * `cache_write_tokens`, `reported_usd`, `estimated_usd`, and `usd`, which is the reported cost or else the estimate,
 * and null for a call with neither.
 *
 * A cost that was reported as a total is shared among the calls that it stands for, its subagents' included, in
 * proportion to their estimates, or to their tokens if one has no price. So it falls on the days and models that spent it.
 */
export function spendRows(ctx: Context, { from, to, projectId }: SpendQuery): SQL {
  const moment = (date: Date) => sql`${date.toISOString()}::timestamptz`;
  const counts = sql`${projectInScope(ctx, sql`run.project_id`)}
    ${projectId ? sql`and run.project_id = ${projectId}::uuid` : sql``}`;
  const tokens = sql.raw("(call.input_tokens + call.output_tokens + call.cache_read_tokens + call.cache_write_tokens)");
  // Before the tables are analysed, a left join is planned as a loop through all totals for each call. A full join cannot
  // be, and "offset 0" keeps the planner from making it a left one again.
  return sql`(
    with total as materialized (
      select total.run_id, total.source, total.period, total.position, total.at, total.cost_usd, covered.*
      from ${spend} as total join ${runs} as run on run.id = total.run_id and run.usage_source = total.source,
      lateral (
        select sum(${tokens}) as tokens,
          case when bool_and(call.estimated_usd is not null) then nullif(sum(call.estimated_usd), 0) end as estimate
        from (
          select own.* from ${spend} as own
          where own.run_id = total.run_id and own.source = total.source
            and own.position > total.period and own.position < total.position
          union all
          select its.* from ${runs} as child join ${spend} as its on its.run_id = child.id and its.source = child.usage_source
          where total.period = 0 and child.parent_id = total.run_id and child.billed_to_parent
            -- "is true" keeps this off the index of dates, which would be read nearly whole for each child.
            and (its.at <= total.at) is true
        ) as call where call.cost_usd is null
      ) as covered
      where total.is_total and total.at >= ${moment(from)} and ${counts})
    select * from (
      select call.run_id, call.project_id, call.source, call.at, call.model, call.input_tokens, call.output_tokens,
        call.cache_read_tokens, call.cache_write_tokens, reported.usd as reported_usd, call.estimated_usd,
        coalesce(reported.usd, call.estimated_usd) as usd
      from (
        select call.*, run.project_id, run.billed_to_parent, run.parent_id
        from ${spend} as call join ${runs} as run on run.id = call.run_id and run.usage_source = call.source
        where call.at >= ${moment(from)} ${to ? sql`and call.at < ${moment(to)}` : sql``} and ${counts}
      ) as call
      full join total on total.run_id = case when call.billed_to_parent then call.parent_id else call.run_id end
        and total.period = call.period and (not call.billed_to_parent or call.at <= total.at),
      lateral (select coalesce(
        call.cost_usd, total.cost_usd * coalesce(call.estimated_usd / total.estimate, ${tokens} / total.tokens)) as usd
      ) as reported
      where (call.is_total and total.tokens is not null) is not true offset 0
    ) as joined where run_id is not null)`;
}

/** For a query of `runs`: the run is a subagent whose calls are all in a total that its parent has reported. */
export const paidByParent = sql`(${runs.billedToParent} and exists (
  select from ${spend} as total where total.run_id = ${runs}.parent_id and total.is_total
    and total.at >= (select max(call.at) from ${spend} as call where call.run_id = ${runs}.id)))`;

/** Of a subagent that went on after its parent's total, the calls since. */
const sinceParentsTotal = sql`(
  select sum(call.estimated_usd) from ${spend} as call
  where call.run_id = ${runs}.id and call.source = ${runs}.usage_source and call.at > (
    select max(total.at) from ${spend} as total where total.run_id = ${runs}.parent_id and total.is_total))`;

/** For a query of `runs`: what the run adds to the cost of its family. Null if that is unknown. */
export const ownCostUsd = sql<number | null>`case when ${paidByParent} then 0
  else coalesce(case when ${runs.billedToParent} then ${sinceParentsTotal} end,
    coalesce(${runs.summary} #>> '{cost,usd}', ${runs.summary} #>> '{usage,costUsd}')::float8) end`;
