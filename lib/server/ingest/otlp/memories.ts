import { inArray, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { traces } from "@/db/schema/traces";
import { amongIds, records, rowsOf } from "@/db/sql";
import { newTraceMemory, type TraceMemory } from "@/lib/otlp/trace-memory";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

const KEPT_DAYS = 30;
const FORGOTTEN_AT_ONCE = 2000;

/** Locks these traces, in order so that two batches cannot deadlock, and gives what is remembered of each. */
export async function lockMemories(tx: Tx, projectId: string, ids: string[]): Promise<Map<string, TraceMemory>> {
  if (ids.length === 0) return new Map();
  const listed = records(
    ids.map((id) => ({ id })),
    "listed",
    "id text",
  );
  const rows = await rowsOf<{ id: string; memory: TraceMemory | null }>(
    tx.db,
    sql`insert into ${traces} (project_id, id, heard_at)
        select ${projectId}::uuid, id, ${tx.clock.sql()} from ${listed} order by id
        on conflict (project_id, id) do update set heard_at = excluded.heard_at returning id, memory`,
  );
  return new Map(rows.map(({ id, memory }) => [id, memory ?? newTraceMemory(id)]));
}

export async function storeMemories(tx: Tx, projectId: string, memories: Map<string, TraceMemory>): Promise<void> {
  if (memories.size === 0) return;
  const rows = [...memories].map(([id, memory]) => ({ id, memory }));
  // As an upsert it always goes by the key. A join's plan would rest on statistics, which lag behind a flood.
  await tx.db.execute(sql`
    insert into ${traces} (project_id, id, memory)
    select ${projectId}::uuid, * from ${records(rows, "new", "id text, memory json")}
    on conflict (project_id, id) do update set memory = excluded.memory`);
}

/** Called by each OTLP request and not by a sweep, so that deleting keeps pace with any rate of new traces. */
export async function forgetOldTraces(ctx: ServerContext): Promise<void> {
  await ctx.database.pools.ingest.execute(sql`
    delete from ${traces} where ctid = any(array(
      select ctid from ${traces} where heard_at < ${ctx.clock.sql()} - make_interval(days => ${KEPT_DAYS}::int)
      order by heard_at limit ${FORGOTTEN_AT_ONCE}::int for update skip locked))`);
}

/** Deletes these runs' traces, which hold their prompts. Locked ones are skipped, since waiting for ingest could deadlock. */
export async function forgetTracesOf(tx: Tx, ids: string[]): Promise<void> {
  const fed = tx.db
    .select({ projectId: traces.projectId, id: traces.id })
    .from(traces)
    .where(
      sql`exists (select from ${runs} where ${projectInScope(tx, runs.projectId)} and ${amongIds(runs.id, ids)} and ${runs.projectId} = ${traces.projectId}
            and (${traces.memory} ->> 'run' = ${runs.key} or (${traces.memory} -> 'otherRuns')::jsonb ? ${runs.key}))`,
    )
    .for("update", { skipLocked: true });
  await tx.db.delete(traces).where(inArray(sql`(${traces.projectId}, ${traces.id})`, fed));
}
