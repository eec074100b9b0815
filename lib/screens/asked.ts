import { and, desc, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { verdicts } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { ShownRequest } from "@/lib/protocol/present/request";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { RequestRow } from "@/lib/requests/read";

/** For each run, the commit of its latest verdict that was reported, passed, and checked something. */
async function verifiedCommits(runIds: string[]): Promise<Map<string, string>> {
  if (runIds.length === 0) return new Map();
  const commit = sql<string>`${verdicts.verdict} ->> 'commit'`;
  const verified = sql`${verdicts.verdict}::jsonb @> '{"ok": true, "derived": false}'
    and not ${verdicts.verdict}::jsonb @> '{"checks": [{"empty": true}]}' and ${commit} is not null`;
  const rows = await db()
    .selectDistinctOn([verdicts.runId], { runId: verdicts.runId, commit })
    .from(verdicts)
    .where(and(amongIds(verdicts.runId, runIds), verified))
    .orderBy(verdicts.runId, desc(verdicts.position));
  return new Map(rows.map((row) => [row.runId, row.commit]));
}

/** Requests, with what the screens need beyond the API's fields. */
export async function toShown(found: { row: RequestRow; request: AgentRequest }[]): Promise<ShownRequest[]> {
  const naming = found.filter(({ request }) => request.commit && request.status === "pending");
  const commits = await verifiedCommits(naming.map(({ row }) => row.runId));
  return found.map(({ row, request }) => ({
    ...request,
    // An agent cannot choose this hash, so it cannot pass its own request off as a limit's.
    hold: row.contentHash !== "server" ? null : request.title.startsWith("Raise") ? "limit" : "stuck",
    verifiedCommit: commits.get(row.runId) ?? null,
  }));
}
