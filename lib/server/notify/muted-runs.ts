import { sql } from "drizzle-orm";
import { mutes } from "@/db/schema/notify";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

/** Those of these runs that are muted, themselves or through a run above them. */
export async function mutedAmong(ctx: Context, runIds: string[]): Promise<Set<string>> {
  const rows = await rowsOf<{ id: string }>(
    ctx.db,
    sql`with recursive line(id, above) as (
      select id, id from ${runs} where ${amongIds(runs.id, runIds)} and ${projectInScope(ctx, runs.projectId)}
      union select line.id, run.parent_id from line join ${runs} as run on run.id = line.above
    ) select line.id from line join ${mutes} on ${mutes.runId} = line.above`,
  );
  return new Set(rows.map(({ id }) => id));
}
