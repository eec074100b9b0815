// The order in which requests are put before a person: blocking ones first, then what expires soonest.
// Among those that never expire, runs take turns.

import { and, asc, desc, eq, gt, isNull, lte, ne, or, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { requestsShownTo } from "@/lib/server/owners/mine";
import { isPending } from "@/lib/server/requests/read";
import { HOUR_MS } from "@/lib/values/durations";

/** A closed request keeps its place this long, so that the person sees what became of it. */
export const LINGER_MS = 20_000;

export const decidedByPerson = sql`${requests.decision} -> 'by' ->> 'kind' = 'person'`;
export const closedWithin = (ctx: Context, ms: number) => gt(requests.closedAt, new Date(ctx.clock.now() - ms));
/** It is pending, or lingers. */
export const isQueued = (ctx: Context) =>
  or(isPending, and(closedWithin(ctx, LINGER_MS), or(decidedByPerson, isNull(requests.decision))));

/** A run shares its turns with its children, or forty subagents would take forty turns. */
const family = sql`coalesce(${runs.parentId}, ${runs.id})`;
const byAge = sql`${requests.createdAt}, ${requests.id}`;

/**
 * Puts the requests on Now in order. Turns are each run's oldest request, then each run's second. `limit` holds for
 * blocking requests and for the others apart, so that neither kind crowds out the other.
 */
export async function queuedRequestIds(ctx: Context, ids: string[], limit: number): Promise<string[]> {
  if (ids.length < 2) return ids;
  const turns = ctx.db
    .select({
      id: requests.id,
      blocking: requests.blocking,
      createdAt: requests.createdAt,
      expiresAt: requests.expiresAt,
      pending: sql`${isPending}`.as("pending"),
      turn: sql`row_number() over (partition by ${family}, ${requests.blocking} order by ${byAge})`.as("turn"),
    })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .where(and(projectInScope(ctx, runs.projectId), amongIds(requests.id, ids)))
    .as("turns");
  const byTurn = sql`${turns.expiresAt} nulls last, ${turns.turn}, ${turns.createdAt}, ${turns.id}`;
  const places = ctx.db
    .select({
      id: turns.id,
      position: sql`row_number() over (order by ${turns.blocking} desc, ${byTurn})`.as("position"),
      place: sql`row_number() over (partition by ${turns.blocking}, ${turns.pending} order by ${byTurn})`.as("place"),
    })
    .from(turns)
    .as("places");
  const rows = await ctx.db
    .select({ id: places.id })
    .from(places)
    .where(lte(places.place, limit))
    .orderBy(asc(places.position));
  return rows.map(({ id }) => id);
}

/** The request to decide after `id`: in the same order, but the turn is of the run that has gone longest without one. */
export async function nextRequestId(ctx: Context<Person>, id: string, project?: string): Promise<string | null> {
  const where = and(requestsShownTo(ctx.caller.id), project === undefined ? undefined : eq(projects.name, project));
  const recent = ctx.db
    .select({
      id: requests.id,
      blocking: requests.blocking,
      createdAt: requests.createdAt,
      expiresAt: requests.expiresAt,
      status: requests.status,
      servedAt: sql`max(${requests.closedAt}) over (partition by ${family})`.as("served_at"),
    })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(
      and(projectInScope(ctx, runs.projectId), where, or(isPending, and(closedWithin(ctx, HOUR_MS), decidedByPerson))),
    )
    .as("recent");
  const [next] = await ctx.db
    .select({ id: recent.id })
    .from(recent)
    .where(and(eq(recent.status, "pending"), ne(recent.id, id)))
    .orderBy(
      desc(recent.blocking),
      sql`${recent.expiresAt} nulls last`,
      sql`${recent.servedAt} nulls first`,
      recent.createdAt,
      recent.id,
    )
    .limit(1);
  return next?.id ?? null;
}
