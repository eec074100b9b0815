import { sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs, verdicts } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { TaskComparison } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { costOfRuns } from "@/lib/server/spend/cost-of-runs";
import { groupBy } from "@/lib/values/group-by";
import { type Attempt, compareModels } from "./compare-models";
import type { Period } from "./time-spent";

const MOST_TASKS = 30;

/** A loop names the task, and its attempts name the model and spend the money, so each family is read as one. */
const attempts = (ctx: Context, { from, where }: Period) => sql`
  with recursive finished as (
    select ${runs.id}, ${projects.name} as project, summary::jsonb as summary
    from ${runs} join ${projects} on ${projects.id} = project_id
    where state = 'finished' and active_at >= ${from.toISOString()}::timestamptz and ${where} and ${projectInScope(ctx, runs.projectId)}
      and summary ->> 'task' is not null
      and not exists (select from ${runs} as parent
                      where parent.id = ${runs.parentId} and parent.summary ->> 'task' = ${runs.summary} ->> 'task')
  ), family(head, id) as (
    select id, id from finished
    union select head, child.id from ${runs} as child join family on child.parent_id = family.id
  ), together as (
    select head, ${costOfRuns},
      string_agg(distinct summary ->> 'model', ' + ') as models
    from family join ${runs} using (id) group by head
  )
  select project, summary ->> 'task' as task, coalesce(summary ->> 'model', models) as model,
    case when not partial then usd end as "costUsd", estimated,
    (summary -> 'verified')::bool as verified, judged.verdicts,
    coalesce((summary ->> 'iteration')::float8, nullif(judged.verdicts, 0)) as rounds,
    nullif((summary -> 'time' -> 'workingMs')::float8 + (summary -> 'time' -> 'loopingMs')::float8, 0) as "activeMs"
  from finished join together on head = id,
  lateral (select count(*)::int as verdicts from ${verdicts}
           where run_id = finished.id and verdict ->> 'derived' = 'false') as judged`;

/** The period's finished runs by task and model, commonest task first. */
export async function tasksOf(ctx: Context, period: Period): Promise<TaskComparison[]> {
  const rows = await rowsOf<Attempt & { project: string; task: string }>(ctx.db, attempts(ctx, period));
  return [...groupBy(rows, ({ project, task }) => JSON.stringify([project, task])).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_TASKS)
    .map((all) => ({ project: all[0].project, task: all[0].task, ...compareModels(all) }));
}
