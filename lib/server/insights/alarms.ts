import { type SQL, sql } from "drizzle-orm";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { dismissals, findings, runLog, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { AlarmRecord, Insights } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

/**
 * Defines two relations over the runs that match. `marked(run_id, at)` has those marked as stuck.
 * `alarms(run_id, reason, since, dismissed, confirmed)` has a row for each kind of alarm in a run.
 */
export function withMarks(ctx: Context, where: SQL): SQL {
  return sql`
    with chosen as not materialized (select ${runs.id} from ${runs} where ${where} and ${projectInScope(ctx, runs.projectId)}),
    marked as (
      select run_id, at from (
        select distinct on (run_id) run_id, at, body from ${runLog}
        where type = 'run.marked' and origin = 'server' and run_id in (select id from chosen)
        order by run_id, at desc, seq desc, n desc) as latest
      where body ->> 'stuck' = 'true'),
    raised as (
      select run_id, reason, cause, (record -> 'raised' ->> 'at')::float8 as at, record -> 'since' ->> 'id' as since
      from ${findings}
      where run_id in (select id from chosen) and reason <> 'over_limit'
        and (record ->> 'level' = 'stuck' or record ->> 'turnedDown' = 'true')),
    -- Newer rules may no longer raise an alarm that was dismissed. The audit log says whether it was more than a warning.
    refuted as (
      select run_id, reason, cause from ${dismissals} as dismissal
      where run_id in (select id from chosen) and reason <> 'over_limit'
        and ((run_id, reason, cause) in (select run_id, reason, cause from raised) or exists (
          select from ${auditDetails} as said join ${auditEntries} as entry using (seq)
          where said.run_id = dismissal.run_id::text and case when entry.action = 'finding.dismissed'
            then said.detail::json ->> 'reason' = dismissal.reason and said.detail::json ->> 'level' = 'stuck' end))
      -- The fold carries a dismissal from release 0.1.0 over to the cause that today's rules give.
      union
      select run_id, reason, cause from raised join ${runs} on ${runs.id} = run_id
      where run_id in (select run_id from ${dismissals})
        and (${runs.summary} -> 'dismissedKeys')::jsonb @> to_jsonb(reason || ' ' || cause)),
    alarms as (
      select run_id, reason, bool_and(refuted.cause is not null) as dismissed,
        coalesce(bool_or(refuted.cause is null and raised.at <= marked.at), false) as confirmed,
        (array_agg(since order by raised.at) filter (where refuted.cause is null))[1] as since
      from raised full join refuted using (run_id, reason, cause) left join marked using (run_id)
      group by run_id, reason)`;
}

/** Of every kept run and not of a period, since few runs are marked. */
export async function alarmsOf(ctx: Context, where: SQL): Promise<Insights["alarms"]> {
  const [row] = await rowsOf<{ kinds: AlarmRecord[] | null; missed: number }>(
    ctx.db,
    sql`${withMarks(ctx, where)}
    select (select count(*)::int from marked where run_id not in (select run_id from alarms where confirmed)) as missed,
      (select json_agg(kind order by raised desc, reason) from (
        select reason, count(*) as raised, count(*) filter (where confirmed) as "right", count(*) filter (where dismissed) as wrong
        from alarms group by reason) as kind) as kinds`,
  );
  return { kinds: row?.kinds ?? [], missed: row?.missed ?? 0 };
}
