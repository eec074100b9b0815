import { and, eq, gte, lte, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { findings, runs } from "@/db/schema/runs";
import { rowsOf } from "@/db/sql";
import type { Caller } from "@/lib/access/caller";
import type { RunSummary } from "@/lib/diagnosis/summary";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { List } from "@/lib/protocol/fields";
import { periodOf, type RunFilters } from "@/lib/protocol/history";
import type { RunsQuery } from "@/lib/protocol/operations/runs";
import type { Run } from "@/lib/protocol/runs";
import { selectRuns } from "./read";
import { matchesWords } from "./search";

const cursorShape = z.tuple([z.iso.datetime(), z.uuid()]);

const fact = (name: keyof RunSummary) => sql`(${runs.summary} ->> ${sql.raw(`'${name}'`)})`;

function matching(filters: RunFilters): SQL | undefined {
  const { key, project, state, finding, q } = filters;
  const { from, to } = periodOf(filters);
  const facts = (["outcome", "verified", "harness", "model", "branch"] as const).map((name) =>
    filters[name] ? sql`${fact(name)} = ${filters[name]}` : undefined,
  );
  return and(
    key ? eq(runs.key, key) : undefined,
    project ? eq(projects.name, project) : undefined,
    state && eq(runs.state, state),
    ...facts,
    finding && sql`${runs.id} in (select run_id from ${findings} where reason = ${finding})`,
    // A run belongs to every day from its start to its last activity.
    from && gte(runs.activeAt, from),
    to && or(lte(runs.activeAt, to), sql`${fact("startedAt")} collate "C" <= ${to.toISOString()}`),
    q ? matchesWords(q) : undefined,
  );
}

/** Every harness or model that some run has named. It hops through the index, one step for each. */
export async function valuesOf(name: "harness" | "model"): Promise<string[]> {
  const rows = await rowsOf<{ value: string }>(
    db(),
    sql`with recursive known(value) as (
          select min(${fact(name)}) from ${runs}
          union all
          select (select min(${fact(name)}) from ${runs} where ${fact(name)} > known.value) from known
          where known.value is not null)
        select value from known where value is not null limit 200`,
  );
  return rows.map(({ value }) => value);
}

export async function listRuns(caller: Caller, query: RunsQuery): Promise<List<Run>> {
  const after = readCursor(query.cursor, cursorShape);
  const where = and(
    matching(query),
    after ? sql`(${runs.activeAt}, ${runs.id}) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const rows = await selectRuns(caller, { where, limit: query.limit + 1 });
  return pageOf(rows, query.limit, { item: ({ run }) => run, cursor: ({ run, activeAt }) => [activeAt, run.id] });
}
