import { and, eq, type SQL, sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import type { LogEntry, LogPlace } from "@/lib/core/log";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";

type PlaceColumns = Record<keyof LogPlace, unknown>;

export function comparePlace(table: PlaceColumns, operator: "<" | ">" | "<=" | ">=", place: LogPlace): SQL {
  return sql`(${table.at}, ${table.seq}, ${table.n}) ${sql.raw(operator)} (${place.at}::float8, ${place.seq}::float8, ${place.n}::int)`;
}

/** A stretch of a run's log, in order. */
export async function readEntries(
  ctx: Context,
  runId: string,
  options: { after: LogPlace | null; limit: number; newestFirst?: boolean; where?: SQL },
): Promise<LogEntry[]> {
  const { after, limit, newestFirst, where } = options;
  const direction = sql.raw(newestFirst ? "desc" : "asc");
  const { id, at, seq, n, receivedAt, clockOffset, origin, superseded, body } = runLog;
  const rows = await ctx.db
    .select({ id, at, seq, n, receivedAt, clockOffset, origin, superseded, body })
    .from(runLog)
    .where(
      and(
        runInScope(ctx, runLog.runId),
        eq(runLog.runId, runId),
        after ? comparePlace(runLog, newestFirst ? "<" : ">", after) : undefined,
        where,
      ),
    )
    .orderBy(sql`${at} ${direction}, ${seq} ${direction}, ${n} ${direction}`)
    .limit(limit);
  return rows as LogEntry[];
}
