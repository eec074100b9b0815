import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";

/** For each run: itself, its parent, and so on. The last names its family. */
export async function linesOf(from: Db, runIds: string[]): Promise<Map<string, string[]>> {
  const ids = [...new Set(runIds)];
  const rows = await rowsOf<{ id: string; parent_id: string | null }>(
    from,
    sql`with recursive family as (
          select id, parent_id from ${runs} where ${amongIds(sql`id`, ids)}
          union select run.id, run.parent_id from ${runs} as run join family on run.id = family.parent_id
        ) select * from family`,
  );
  const parents = new Map(rows.map((row) => [row.id, row.parent_id]));
  const lineOf = (id: string) => {
    const line = new Set([id]);
    // A set visits what is added meanwhile, and ends on a cycle.
    for (const member of line) line.add(parents.get(member) ?? member);
    return [...line];
  };
  return new Map(ids.map((id) => [id, lineOf(id)]));
}
