import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { runLog } from "@/db/schema/runs";
import type { LogEntry, LogPlace } from "@/lib/diagnosis/log";

type PlaceColumns = Record<keyof LogPlace, unknown>;

export function comparePlace(table: PlaceColumns, operator: "<" | ">" | "<=" | ">=", place: LogPlace): SQL {
  return sql`(${table.at}, ${table.seq}, ${table.n}) ${sql.raw(operator)} (${place.at}::float8, ${place.seq}::float8, ${place.n}::int)`;
}

/** A stretch of a run's log, in order. */
export async function readEntries(
  db: Db,
  runId: string,
  options: { after: LogPlace | null; limit: number; newestFirst?: boolean; where?: SQL },
): Promise<LogEntry[]> {
  const { after, limit, newestFirst, where } = options;
  const direction = sql.raw(newestFirst ? "desc" : "asc");
  const { id, at, seq, n, receivedAt, origin, superseded, body } = runLog;
  const rows = await db
    .select({ id, at, seq, n, receivedAt, origin, superseded, body })
    .from(runLog)
    .where(
      and(eq(runLog.runId, runId), after ? comparePlace(runLog, newestFirst ? "<" : ">", after) : undefined, where),
    )
    .orderBy(sql`${at} ${direction}, ${seq} ${direction}, ${n} ${direction}`)
    .limit(limit);
  return rows as LogEntry[];
}
