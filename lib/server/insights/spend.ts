import { sql } from "drizzle-orm";
import { people } from "@/db/schema/access";
import { findings, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { Spend, SpendAmount, SpendShare } from "@/lib/protocol/spend";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { reportsNoUsage } from "@/lib/server/spend/cost-of-runs";
import { spendRows } from "@/lib/server/spend/rows";
import { groupBy } from "@/lib/values/group-by";
import { acceptedChangesOf } from "./accepted-changes";
import { withMarks } from "./alarms";
import { amountOfCalls, sumAmounts } from "./spend-amount";
import type { Period } from "./time-spent";

/** The calls that fall in one bucket and have all the rest in common. */
interface Slice extends SpendAmount {
  /** Counts on from the previous period's buckets to this one's. */
  bucket: number;
  repository: string | null;
  model: string | null;
  ownerId: string | null;
  owner: string | null;
  stuck: boolean;
  /** How many stuck runs spent anything in this period. The same in every row. */
  stuckRuns: number;
}

function slicesOf(ctx: Context, { from, where, projectId }: Period, starts: number[]): Promise<Slice[]> {
  const since = sql`${from.getTime()}::float8`;
  const edges = sql`${`{${starts.map((at) => new Date(at).toISOString())}}`}::timestamptz[]`;
  return rowsOf<Slice>(
    ctx.db,
    sql`
    with recursive stuck(head, id) as (
      select run_id, run_id from (${withMarks(ctx, sql`${where} and ${runs.activeAt} >= ${from.toISOString()}::timestamptz`)}
        select run_id from ${findings}
        where run_id in (select id from chosen) and reason <> 'over_limit' and record ->> 'level' = 'stuck'
          and coalesce((record -> 'cleared' ->> 'at')::float8 >= ${since}, true)
          and (run_id, reason, cause) not in (select run_id, reason, cause from refuted)
        union select run_id from marked where at >= ${since}) as flagged
      union select head, child.id from ${runs} as child join stuck on child.parent_id = stuck.id
    ), by_run as (
      select run_id, model, width_bucket(at, ${edges}) - 1 as bucket, ${amountOfCalls}
      from ${spendRows(ctx, { from: new Date(starts[0] ?? from), projectId })} as call group by 1, 2, 3
    ), spenders as materialized (
      select run.id, run.owner_id, run.id in (select id from stuck) as stuck,
        -- A child that names no repository works in that of the nearest run above it.
        coalesce(run.summary ->> 'repo', (
          with recursive above(parent_id, repo) as (
            select run.parent_id, null::text
            union select parent.parent_id, parent.summary ->> 'repo'
            from ${runs} as parent join above on parent.id = above.parent_id and above.repo is null)
          select max(repo) from above)) as repository
      from ${runs} as run where run.id in (select run_id from by_run) and ${projectInScope(ctx, sql`run.project_id`)}
    )
    select bucket, repository, model, owner_id as "ownerId", owner.name as owner, stuck,
      sum(usd) as usd, bool_or(estimated) as estimated, bool_or(partial) as partial,
      (select count(distinct head)::int from stuck
       where id in (select run_id from by_run where bucket >= ${starts.length / 2}::int)) as "stuckRuns"
    from by_run join spenders on spenders.id = run_id left join ${people} as owner on owner.id = owner_id
    group by 1, 2, 3, 4, 5, 6`,
  );
}

async function countUnreported(ctx: Context, { from, where }: Period): Promise<number> {
  const [row] = await rowsOf<{ count: number }>(
    ctx.db,
    sql`select count(*)::int from ${runs}
        where ${runs.parentId} is null and ${runs.activeAt} >= ${from.toISOString()}::timestamptz and ${where}
          and ${projectInScope(ctx, runs.projectId)} and ${reportsNoUsage}`,
  );
  return row?.count ?? 0;
}

/** `starts` are those of the period's buckets, and `earlier` those of as many in the period before. */
export async function spendOf(
  ctx: Context,
  period: Period,
  starts: number[],
  earlier: number[],
): Promise<Spend | null> {
  const slices = await slicesOf(ctx, period, [...earlier, ...starts]);
  if (slices.length === 0) return null;
  const isCurrent = ({ bucket }: Slice) => bucket >= earlier.length;
  const compare = (some: Slice[]) => ({
    ...sumAmounts(some.filter(isCurrent)),
    previous: sumAmounts(some.filter((slice) => !isCurrent(slice))),
  });
  const sharesBy = (key: "repository" | "model" | "ownerId", name: "repository" | "model" | "owner"): SpendShare[] =>
    [...groupBy(slices, (slice) => JSON.stringify(slice[key])).values()]
      .map((some) => ({ name: some[0][name], ...compare(some) }))
      .sort(
        (a, b) =>
          (b.usd ?? Number.MIN_VALUE) - (a.usd ?? Number.MIN_VALUE) || (a.name ?? "").localeCompare(b.name ?? ""),
      );
  const byBucket = groupBy(slices, ({ bucket }) => `${bucket % starts.length}`);
  const total = compare(slices);
  const unreportedRuns = await countUnreported(ctx, period);
  return {
    total: { ...total, partial: total.partial || unreportedRuns > 0 },
    unreportedRuns,
    buckets: starts.map((from, index) => ({
      from: new Date(from).toISOString(),
      ...compare(byBucket.get(`${index}`) ?? []),
    })),
    repositories: sharesBy("repository", "repository"),
    models: sharesBy("model", "model"),
    people: slices.some(({ ownerId }) => ownerId) ? sharesBy("ownerId", "owner") : [],
    stuck: {
      ...sumAmounts(slices.filter((slice) => slice.stuck && isCurrent(slice))),
      runs: slices[0]?.stuckRuns ?? 0,
    },
    accepted: await acceptedChangesOf(ctx, period),
  };
}
