import { and, desc, sql } from "drizzle-orm";
import { verdicts } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { askedLine } from "@/lib/present/asked-of";
import type { ShownRequest } from "@/lib/present/request";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { mayDecide } from "@/lib/server/requests/audience";
import type { FoundRequest } from "@/lib/server/requests/read";

/** For each run, the commit of its latest verdict that was reported, passed, and checked something. */
async function verifiedCommits(ctx: Context, runIds: string[]): Promise<Map<string, string>> {
  if (runIds.length === 0) return new Map();
  const commit = sql<string>`${verdicts.verdict} ->> 'commit'`;
  const verified = sql`${verdicts.verdict}::jsonb @> '{"ok": true, "derived": false}'
    and not ${verdicts.verdict}::jsonb @> '{"checks": [{"empty": true}]}' and ${commit} is not null`;
  const rows = await ctx.db
    .selectDistinctOn([verdicts.runId], { runId: verdicts.runId, commit })
    .from(verdicts)
    .where(and(runInScope(ctx, verdicts.runId), amongIds(verdicts.runId, runIds), verified))
    .orderBy(verdicts.runId, desc(verdicts.position));
  return new Map(rows.map((row) => [row.runId, row.commit]));
}

/** Requests, with what the screens need beyond the API's fields. */
export async function toShownRequests(ctx: Context<Person>, found: FoundRequest[]): Promise<ShownRequest[]> {
  const naming = found.filter(({ request }) => request.commit && request.status === "pending");
  const commits = await verifiedCommits(
    ctx,
    naming.map(({ row }) => row.runId),
  );
  return found.map(({ row, projectId, request }) => ({
    ...request,
    hold: row.hold,
    canDecide: mayDecide(ctx.caller, row, projectId),
    askedLine: askedLine(request, ctx.caller.email, ctx.clock.now()),
    runOwnerId: row.runOwnerId,
    verifiedCommit: commits.get(row.runId) ?? null,
  }));
}
