import { type SQL, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { Totals } from "@/lib/present/triage";
import type { Cost } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { costOfRuns, reportsNoUsage } from "@/lib/server/spend/cost-of-runs";
import { paidByParent } from "@/lib/server/spend/rows";

interface Row extends Omit<Totals, "since" | "cost">, Cost {
  since: string | null;
  unreported: boolean;
}

/** Of all the top-level runs that meet any of the conditions, however few of them fit on the screen. */
export async function totalsOf(ctx: Context, conditions: (SQL | undefined)[]): Promise<Totals | null> {
  // A union, in which each condition can use its own index.
  const matching = sql.join(
    conditions.map((where) => sql`select ${runs.id} from ${runs} where ${where}`),
    sql` union `,
  );
  const [row] = await rowsOf<Row>(
    ctx.db,
    sql`
    with recursive heads as (
      select ${runs.id}, ${runs.summary} ->> 'startedAt' as started_at, (${runs.summary} -> 'time')::jsonb as time,
        ${reportsNoUsage} as unreported
      from ${runs}
      where ${runs.id} = any(array(${matching})) and ${runs.parentId} is null and ${projectInScope(ctx, runs.projectId)}
    ), family(id) as (
      select id from heads union select child.id from ${runs} as child join family on child.parent_id = family.id
    )
    select *, array(
        select distinct json_array_elements_text((${runs.summary} -> 'cost' -> 'unpricedModels')::json) from ${runs}
        where spent.partial and ${runs.id} = any(array(select id from family)) and not ${paidByParent} order by 1
      ) as "unpricedModels"
    from (select min(started_at) as since, count(*)::int as runs, bool_or(unreported) as unreported,
            sum((time -> 'workingMs')::float8) as "workMs" from heads) as worked,
      (select ${costOfRuns} from ${runs} where ${runs.id} = any(array(select id from family))) as spent`,
  );
  if (!row?.since) return null;
  const { since, workMs, usd, estimated, partial, unreported, unpricedModels } = row;
  return { since, runs: row.runs, workMs, cost: { usd, estimated, partial: partial || unreported, unpricedModels } };
}
