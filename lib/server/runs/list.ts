import { and, eq, gte, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { findings, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { RunSummary } from "@/lib/core/fold/summary";
import type { List } from "@/lib/protocol/fields";
import type { RunFilters } from "@/lib/protocol/history";
import type { RunsQuery } from "@/lib/protocol/operations/runs";
import type { Run } from "@/lib/protocol/runs";
import type { Caller } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { HttpError } from "@/lib/server/platform/problem";
import { periodOf } from "@/lib/values/period";
import { descendantsOf } from "./family";
import { hasReported } from "./has-reported";
import { selectRuns } from "./read";
import { matchesWords } from "./search";

const cursorShape = z.tuple([z.iso.datetime(), z.uuid()]);

const fact = (name: keyof RunSummary) => sql`(${runs.summary} ->> ${sql.raw(`'${name}'`)})`;

function ownedBy(caller: Caller, owner: string): SQL {
  if (owner === "none") return isNull(runs.ownerId);
  if (owner !== "me") return eq(runs.ownerId, owner);
  if (caller.kind === "person") return eq(runs.ownerId, caller.id);
  throw new HttpError(422, "not_a_person", "`owner=me` takes a person's token or sign-in. Give a person's id.");
}

function matching(caller: Caller, filters: RunFilters): SQL | undefined {
  const { key, ancestorId, project, state, finding, owner, q } = filters;
  const { from, to } = periodOf(filters);
  const facts = (["outcome", "verified", "harness", "model", "branch", "repo", "host"] as const).map((name) =>
    filters[name] ? sql`${fact(name)} = ${filters[name]}` : undefined,
  );
  return and(
    key ? eq(runs.key, key) : hasReported,
    ancestorId ? sql`${runs.id} in ${descendantsOf(ancestorId)}` : undefined,
    project ? eq(projects.name, project) : undefined,
    state && eq(runs.state, state),
    ...facts,
    owner ? ownedBy(caller, owner) : undefined,
    finding && sql`${runs.id} in (select run_id from ${findings} where reason = ${finding})`,
    // A run belongs to every day from its start to its last activity.
    (from || to) && sql`${fact("undated")} is distinct from 'true'`,
    from && gte(runs.activeAt, from),
    to && or(lte(runs.activeAt, to), sql`${fact("startedAt")} collate "C" <= ${to.toISOString()}`),
    q ? matchesWords(q) : undefined,
  );
}

/** Every harness, model, repository or machine that some run has named. It hops through the index, one step for each. */
export async function valuesOf(ctx: Context, name: "harness" | "model" | "repo" | "host"): Promise<string[]> {
  const inScope = projectInScope(ctx, runs.projectId);
  const rows = await rowsOf<{ value: string }>(
    ctx.db,
    sql`with recursive known(value) as (
          select min(${fact(name)}) from ${runs} where ${inScope}
          union all
          select (select min(${fact(name)}) from ${runs} where ${inScope} and ${fact(name)} > known.value) from known
          where known.value is not null)
        select value from known where value is not null limit 200`,
  );
  return rows.map(({ value }) => value);
}

export async function listRuns(ctx: Context, query: RunsQuery): Promise<List<Run>> {
  const after = readCursor(query.cursor, cursorShape);
  const where = and(
    matching(ctx.caller, query),
    after ? sql`(${runs.activeAt}, ${runs.id}) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const rows = await selectRuns(ctx, { where, limit: query.limit + 1 });
  return pageOf(rows, query.limit, { item: ({ run }) => run, cursor: ({ run, activeAt }) => [activeAt, run.id] });
}
