import { desc, type SQL } from "drizzle-orm";
import { db } from "@/db/database";
import { directives } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import { selectDirectives } from "@/lib/directives/read";

/** The latest directives that match, newest first, each with its run's id. */
export async function latestDirectives(where: SQL | undefined, limit: number) {
  const rows = await db()
    .select({ id: directives.id, runId: directives.runId })
    .from(directives)
    .where(where)
    .orderBy(desc(directives.number))
    .limit(limit);
  if (rows.length === 0) return [];
  const runIds = new Map(rows.map(({ id, runId }) => [id, runId]));
  const found = await selectDirectives(amongIds(directives.id, [...runIds.keys()]));
  return found.toReversed().map((directive) => ({ directive, runId: runIds.get(directive.id) }));
}
