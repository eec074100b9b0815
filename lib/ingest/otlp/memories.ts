import { sql } from "drizzle-orm";
import { db } from "@/db/database";
import { traces } from "@/db/schema/traces";
import { records, rowsOf } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { newTraceMemory, type TraceMemory } from "@/lib/harnesses/otlp/trace-memory";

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
    tx,
    sql`insert into ${traces} (project_id, id) select ${projectId}::uuid, id from ${listed} order by id
        on conflict (project_id, id) do update set heard_at = now() returning id, memory`,
  );
  return new Map(rows.map(({ id, memory }) => [id, memory ?? newTraceMemory(id)]));
}

export async function storeMemories(tx: Tx, projectId: string, memories: Map<string, TraceMemory>): Promise<void> {
  if (memories.size === 0) return;
  const rows = [...memories].map(([id, memory]) => ({ id, memory }));
  // As an upsert it always goes by the key. A join's plan would rest on statistics, which lag behind a flood.
  await tx.execute(sql`
    insert into ${traces} (project_id, id, memory)
    select ${projectId}::uuid, * from ${records(rows, "new", "id text, memory json")}
    on conflict (project_id, id) do update set memory = excluded.memory`);
}

/** Done with each request, so that traces are forgotten as fast as they come. */
export async function forgetOldTraces(): Promise<void> {
  await db("ingest").execute(sql`
    delete from ${traces} where ctid = any(array(
      select ctid from ${traces} where heard_at < now() - make_interval(days => ${KEPT_DAYS}::int)
      order by heard_at limit ${FORGOTTEN_AT_ONCE}::int for update skip locked))`);
}
