import { and, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import type { Caller } from "@/lib/access/caller";
import { pageOf, readCursor } from "@/lib/http/paging";
import type { List } from "@/lib/protocol/fields";
import type { RequestsQuery } from "@/lib/protocol/operations/requests";
import type { AgentRequest } from "@/lib/protocol/requests";
import { visibleTo } from "@/lib/runs/read";

export type RequestRow = typeof requests.$inferSelect;

const iso = (date: Date | null) => date?.toISOString() ?? null;

export function describeRequest(caller: Caller, row: RequestRow, project: string): AgentRequest {
  return {
    ...row.asked,
    id: row.id,
    url: `${caller.baseUrl}/requests/${row.id}`,
    runId: row.runId,
    project,
    status: row.status,
    // An edit replaces the whole input, and would put the mask where the secret was.
    editable: row.asked.kind === "approval" && row.asked.editable === true && !row.masked,
    blocking: row.blocking,
    masked: row.masked,
    decision: row.decision,
    createdAt: row.createdAt.toISOString(),
    expiresAt: iso(row.expiresAt),
    closedAt: iso(row.closedAt),
    closedReason: row.closedReason,
    lastPolledAt: iso(row.lastPolledAt),
    deliveredAt: iso(row.deliveredAt),
    applied: row.applied,
    receiptNote: row.receiptNote,
    resumedAt: iso(row.resumedAt),
  };
}

/** The requests that match and that the caller may see, oldest first. */
export async function selectRequests(
  caller: Caller,
  query: { where: SQL | undefined; limit: number; from?: Db; newestFirst?: boolean },
): Promise<{ row: RequestRow; request: AgentRequest }[]> {
  const direction = sql.raw(query.newestFirst ? "desc" : "asc");
  const rows = await (query.from ?? db())
    .select({ row: requests, project: projects.name })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(visibleTo(caller), query.where))
    .orderBy(sql`${requests.createdAt} ${direction}, ${requests.id} ${direction}`)
    .limit(query.limit);
  return rows.map(({ row, project }) => ({ row, request: describeRequest(caller, row, project) }));
}

export async function findRequest(caller: Caller, id: string, from?: Db) {
  const [found] = isId(id) ? await selectRequests(caller, { where: eq(requests.id, id), limit: 1, from }) : [];
  return found ?? null;
}

export async function listRequests(caller: Caller, query: RequestsQuery): Promise<List<AgentRequest>> {
  const after = readCursor(query.cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const where = and(
    query.status === undefined ? undefined : eq(requests.status, query.status),
    query.run === undefined ? undefined : eq(runs.key, query.run),
    query.project === undefined ? undefined : eq(projects.name, query.project),
    after ? sql`(${requests.createdAt}, ${requests.id}) > (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const found = await selectRequests(caller, { where, limit: query.limit + 1 });
  return pageOf(found, query.limit, { item: ({ request }) => request, cursor: ({ row }) => [row.createdAt, row.id] });
}
