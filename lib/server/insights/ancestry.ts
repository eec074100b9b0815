import { sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

/** For each run, the ids of itself, its parent, and so on up to the root. */
export async function ancestryOf(ctx: Context, runIds: string[]): Promise<Map<string, string[]>> {
  const ids = [...new Set(runIds)];
  const rows = await rowsOf<{ id: string; parent_id: string | null }>(
    ctx.db,
    sql`with recursive family as (
          select id, parent_id from ${runs} where ${amongIds(sql`id`, ids)} and ${projectInScope(ctx, runs.projectId)}
          union select run.id, run.parent_id from ${runs} as run join family on run.id = family.parent_id
        ) select * from family`,
  );
  const parents = new Map(rows.map((row) => [row.id, row.parent_id]));
  const pathToRoot = (id: string) => {
    const path = new Set([id]);
    // A set visits what is added meanwhile, and ends on a cycle.
    for (const member of path) path.add(parents.get(member) ?? member);
    return [...path];
  };
  return new Map(ids.map((id) => [id, pathToRoot(id)]));
}
