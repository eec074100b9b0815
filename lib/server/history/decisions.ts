import { and, desc, eq, gte, isNotNull, lte, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { List } from "@/lib/protocol/fields";
import type { ClosedRequest, DecisionsQuery } from "@/lib/protocol/history";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { describeRequest } from "@/lib/server/requests/read";
import { contains, containsWords, matchesWords } from "@/lib/server/runs/search";
import { periodOf } from "@/lib/values/period";

const { asked, decision, closedAt } = requests;
const runTitle = sql<string>`coalesce(${runs.summary} ->> 'title', ${runs.key})`;
const searched = sql`concat_ws(' ', ${asked} ->> 'title', ${asked} #>> '{action,input}', ${asked} ->> 'commit',
  ${asked} ->> 'evidence', ${decision} ->> 'input', ${decision} ->> 'note', ${decision} ->> 'answers', ${runTitle}, ${runs.summary} ->> 'branch')`;

/** Requests that were decided, expired or withdrawn, the latest first. */
export async function listDecisions(ctx: Context<Person>, query: DecisionsQuery): Promise<List<ClosedRequest>> {
  const { q, project, runId, outcome, by, limit } = query;
  const { from, to } = periodOf(query);
  const after = readCursor(query.cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const where = and(
    isNotNull(closedAt),
    project ? eq(projects.name, project) : undefined,
    runId ? eq(requests.runId, runId) : undefined,
    outcome && sql`coalesce(${decision} ->> 'outcome', ${requests.status}) = ${outcome}`,
    by ? contains(sql`(${decision} #>> '{by,name}')`, by) : undefined,
    from && gte(closedAt, from),
    to && lte(closedAt, to),
    q ? and(matchesWords(q), containsWords(searched, q)) : undefined,
    after ? sql`(${closedAt}, ${requests.id}) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const rows = await ctx.db
    .select({ row: requests, project: projects.name, runTitle })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(ctx, runs.projectId), where))
    .orderBy(desc(closedAt), desc(requests.id))
    .limit(limit + 1);
  return pageOf(rows, limit, {
    item: ({ row, project, runTitle }) => ({ ...describeRequest(ctx.caller, row, project), runTitle }),
    cursor: ({ row }) => [row.closedAt, row.id],
  });
}
