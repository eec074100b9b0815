import { type SQL, sql } from "drizzle-orm";
import { directives, requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { ServerContext } from "@/lib/server/context/context";
import { SLICE_RUNS } from "./slice";

/** A run without a parent, and its descendants. They go together, since limits and `verified` span them. */
export interface Family {
  root: string;
  ids: string[];
  events: number;
}

/**
 * Families in which nothing is pending and nothing has happened since `cutoff`. When a run was last heard counts too,
 * so that a sender's wrong clock cannot age it, and so does a late decision, which its agent has yet to fetch.
 */
export function expiredFamilies(ctx: ServerContext, roots: SQL, cutoff: Date): Promise<Family[]> {
  const since = sql`${cutoff.toISOString()}::timestamptz`;
  return rowsOf<Family>(
    ctx.db,
    sql`select ${runs.id} as root, family.ids, family.events from ${runs}, lateral (
          with recursive members(id) as (
            select ${runs.id}
            union select child.id from ${runs} as child join members on child.parent_id = members.id
          )
          select json_agg(run.id) as ids, sum(run.arrivals)::float8 as events, bool_or(
            run.behind or greatest(run.active_at, run.heard_at) >= ${since}
            or exists (select from ${requests} where run_id = run.id and (status = 'pending' or closed_at >= ${since}))
            or exists (select from ${directives} where run_id = run.id and created_at >= ${since})
          ) as kept
          from members join ${runs} as run using (id)
        ) as family
        where ${roots} and ${runs.parentId} is null and ${runs.activeAt} < ${since} and not family.kept
        order by ${runs.activeAt} limit ${SLICE_RUNS}`,
  );
}
