import { and, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { toJson } from "@/db/schema/base";
import { runs } from "@/db/schema/runs";
import type { Tx } from "@/db/transact";
import type { ProjectSettings } from "@/lib/protocol/projects";

/** A run whose row this transaction has locked. Only then may its log and fold change. */
export type LockedRun = typeof runs.$inferSelect & { projectSettings: Partial<ProjectSettings> };

const columns = {
  ...getTableColumns(runs),
  projectSettings: sql<Partial<ProjectSettings>>`(select settings from ${projects} as own where own.id = project_id)`,
};

// Always in key order, so that two batches cannot deadlock. "No key update" lets foreign keys through meanwhile.
const lock = (tx: Tx, where: SQL | undefined) =>
  tx.select(columns).from(runs).where(where).orderBy(runs.key).for("no key update");

const listed = (keys: string[]) => sql`(select json_array_elements_text(${toJson(keys)}::text::json))`;

export async function createRuns(tx: Tx, projectId: string, keys: string[]): Promise<void> {
  await tx.execute(sql`
    insert into ${runs} (project_id, key)
    select ${projectId}::uuid, key from ${listed(keys)} as listed(key) order by key
    on conflict do nothing`);
}

/** Locks a project's runs by key, creating those that are new. */
export async function lockRunsByKey(tx: Tx, projectId: string, keys: string[]): Promise<LockedRun[]> {
  await createRuns(tx, projectId, keys);
  return lock(tx, and(eq(runs.projectId, projectId), sql`${runs.key} = any(array${listed(keys)})`));
}

export async function lockRun(tx: Tx, id: string): Promise<LockedRun | undefined> {
  const [run] = await lock(tx, eq(runs.id, id));
  return run;
}
