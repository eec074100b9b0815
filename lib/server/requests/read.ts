import { and, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import type { List } from "@/lib/protocol/fields";
import type { RequestsQuery } from "@/lib/protocol/operations/requests";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Caller } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { pageOf, readCursor } from "@/lib/server/platform/paging";
import { describeAudience, EVERYONE, isAddressed, mayDecide, peopleReader } from "./audience";

export type RequestRow = typeof requests.$inferSelect;

const iso = (date: Date | null) => date?.toISOString() ?? null;

export interface FoundRequest {
  row: RequestRow;
  projectId: string;
  request: AgentRequest;
}

/** Without what only a pending request has. */
export function describeRequest(caller: Caller, row: RequestRow, project: string): AgentRequest {
  return {
    ...row.asked,
    approvers: row.approvers ?? undefined,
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

/** Also says of a pending request who has been asked, and whether the caller may decide it. */
export async function describeWithAudience(
  ctx: Context,
  { row, project, projectId }: { row: RequestRow; project: string; projectId: string },
  peopleOf = peopleReader(ctx),
): Promise<AgentRequest> {
  const request = describeRequest(ctx.caller, row, project);
  if (row.status !== "pending") return request;
  const askedOf = isAddressed(row) ? describeAudience(row, await peopleOf(projectId)) : EVERYONE;
  return { ...request, askedOf, mayDecide: !row.asked.terminalOnly && mayDecide(ctx.caller, row, projectId) };
}

/** The requests that match and that the caller may see, oldest first. */
export async function selectRequests(
  ctx: Context,
  query: { where: SQL | undefined; limit: number },
): Promise<FoundRequest[]> {
  const rows = await ctx.db
    .select({ row: requests, project: projects.name, projectId: projects.id })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(ctx, runs.projectId), query.where))
    .orderBy(requests.createdAt, requests.id)
    .limit(query.limit);
  const peopleOf = peopleReader(ctx);
  return Promise.all(
    rows.map(async (one) => ({
      row: one.row,
      projectId: one.projectId,
      request: await describeWithAudience(ctx, one, peopleOf),
    })),
  );
}

export async function findRequest(ctx: Context, id: string) {
  const [found] = isId(id) ? await selectRequests(ctx, { where: eq(requests.id, id), limit: 1 }) : [];
  return found ?? null;
}

export async function listRequests(ctx: Context, query: RequestsQuery): Promise<List<AgentRequest>> {
  const after = readCursor(query.cursor, z.tuple([z.iso.datetime(), z.uuid()]));
  const where = and(
    query.status === undefined ? undefined : eq(requests.status, query.status),
    query.run === undefined ? undefined : eq(runs.key, query.run),
    query.project === undefined ? undefined : eq(projects.name, query.project),
    after ? sql`(${requests.createdAt}, ${requests.id}) > (${after[0]}::timestamptz, ${after[1]}::uuid)` : undefined,
  );
  const found = await selectRequests(ctx, { where, limit: query.limit + 1 });
  return pageOf(found, query.limit, { item: ({ request }) => request, cursor: ({ row }) => [row.createdAt, row.id] });
}

export const isPending = eq(requests.status, "pending");

/** `where` chooses among `requests`. */
export const countPending = (ctx: Context, where?: SQL) =>
  ctx.db.$count(requests, and(isPending, runInScope(ctx, requests.runId), where));
