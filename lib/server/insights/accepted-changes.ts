import { sql } from "drizzle-orm";
import { spend } from "@/db/schema/money";
import { runLog, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { Spend } from "@/lib/protocol/spend";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { spendRows } from "@/lib/server/spend/rows";
import { amountOfCalls, sumAmounts } from "./spend-amount";
import type { Period } from "./time-spent";

const MOST_RUNS = 20;

const isAcceptance = sql`log.type = 'review.recorded' and log.origin = 'server' and log.body ->> 'outcome' = 'accepted'`;

/**
 * Defines `accepted`, the runs whose work was accepted in the period, and `family(head, id, after, until)`: whose calls
 * went into that work, and between which times. A child whose work was accepted by itself is left to its own row.
 */
const withAccepted = (ctx: Context, { from, where }: Period) => sql`
  with recursive accepted as (
    select ${runs.id}, coalesce(${runs.summary} ->> 'title', ${runs.key}) as title, count(*)::int as changes,
      (select to_timestamp(max(log.received_at) / 1000) from ${runLog} as log
       where log.run_id = ${runs.id} and ${isAcceptance} and log.received_at < ${from.getTime()}::float8) as after,
      -- While the acceptance holds, a cost that is reported later is still that of the accepted work.
      case when ${runs.summary} -> 'review' ->> 'status' <> 'accepted' then to_timestamp(max(log.received_at) / 1000) end as until
    from ${runLog} as log join ${runs} on ${runs.id} = log.run_id
    where ${isAcceptance} and log.received_at >= ${from.getTime()}::float8
      and ${where} and ${projectInScope(ctx, runs.projectId)}
    group by ${runs.id}
  ), family(head, id, after, until) as (
    select id, id, coalesce(after, '-infinity'), coalesce(until, 'infinity') from accepted
    union select head, child.id, after, until from ${runs} as child join family on child.parent_id = family.id
    where child.id not in (select id from accepted)
  )`;

/** A change costs what its run spent since the acceptance before it, even before the period, and with any sending back. */
export async function acceptedChangesOf(ctx: Context, period: Period): Promise<Spend["accepted"]> {
  const [first] = await rowsOf<{ at: number | null }>(
    ctx.db,
    sql`${withAccepted(ctx, period)}
    select floor(extract(epoch from min(call.at)) * 1000)::float8 as at
    from family join ${spend} as call on call.run_id = family.id and call.at > after
    where ${runInScope(ctx, sql`call.run_id`)}`,
  );
  const calls = spendRows(ctx, { from: new Date(first?.at ?? period.to), projectId: period.projectId });
  const all = await rowsOf<Spend["accepted"]["runs"][number]>(
    ctx.db,
    sql`${withAccepted(ctx, period)}
    select id as "runId", title, changes, usd, coalesce(estimated, false) as estimated, coalesce(partial, true) as partial
    from accepted left join (
      select head, ${amountOfCalls}
      from family join ${calls} as call on call.run_id = family.id and call.at > after and call.at <= until group by head
    ) as spent on head = id
    order by usd desc nulls last, title`,
  );
  const changesIn = (some: typeof all) => some.reduce((sum, { changes }) => sum + changes, 0);
  const whole = all.filter(({ partial }) => !partial);
  const [costed, sum] = [changesIn(whole), sumAmounts(whole)];
  return {
    changes: changesIn(all),
    costed,
    each: { ...sum, usd: costed > 0 ? (sum.usd ?? 0) / costed : null },
    runs: all.slice(0, MOST_RUNS),
  };
}
