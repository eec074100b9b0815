import { eq, type SQL } from "drizzle-orm";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import type { ExportedEntry } from "@/lib/protocol/audit-export";
import type { ServerContext } from "@/lib/server/context/context";

export interface StoredEntry {
  entry: ExportedEntry;
  runId: string | null;
}

/** A detail that someone damaged in the database is passed on as text, for verifying to name. */
function parseDetail(text: string | null): unknown {
  try {
    return text === null ? null : JSON.parse(text);
  } catch {
    return text;
  }
}

/** Entries of every project. `entryFilter` tells which of them a caller may read. */
export async function selectEntries(
  ctx: ServerContext,
  where: SQL | undefined,
  order: SQL,
  limit = Number.MAX_SAFE_INTEGER,
): Promise<StoredEntry[]> {
  const rows = await ctx.db
    .select({ row: auditEntries, text: auditDetails.detail, runId: auditDetails.runId })
    .from(auditEntries)
    .leftJoin(auditDetails, eq(auditDetails.seq, auditEntries.seq))
    .where(where)
    .orderBy(order)
    .limit(limit);
  return rows.map(({ row: { seq, at, action, actor, subject, ...hashes }, text, runId }) => ({
    entry: { seq, at: at.toISOString(), action, actor, subject, detail: parseDetail(text), ...hashes },
    runId,
  }));
}
