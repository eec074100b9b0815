import { and, eq, getTableColumns, type Placeholder, sql, type Table } from "drizzle-orm";
import { projects, tokens } from "@/db/schema/access";
import { toJson } from "@/db/schema/base";
import { budgets, prices } from "@/db/schema/money";
import { directives, requests } from "@/db/schema/requests";
import { logQueue, runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { selectStatement } from "@/db/statement";
import type { RunState } from "@/lib/core/state/run-state";
import type { ProjectSettings } from "@/lib/protocol/projects";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope, seesEveryProject, seesProject } from "@/lib/server/context/scope";
import type { OwnPrices } from "@/lib/server/price-lookup/price-of";
import { loadFold } from "./fold-cache";

/** A run whose row this transaction has locked. Only then may its log and fold change. */
export type LockedRun = Omit<typeof runs.$inferSelect, "fold"> & {
  fold: RunState | null;
  /** How many times in a row this server has stored its fold. */
  streak: number;
  projectSettings: Partial<ProjectSettings>;
  ownPrices: OwnPrices;
  /** Its project has reached its daily budget. */
  overBudget: boolean;
  /** False if `log_queue` has nothing for it. */
  mayHaveQueued: boolean;
  /** It has not been seen to go on after a request that is closed. */
  unresumed: boolean;
  hasQueuedDirectives: boolean;
  /** The token that began it is still in force. */
  tokenInForce: boolean;
};

// Not `exists`, for which a kept plan may hash the whole table.
const hasRow = (table: Table, condition = sql`true`) =>
  sql<boolean>`(select true from ${table} as own where own.run_id = ${runs}.id and ${condition} limit 1) is not null`;

/** After a wait for the lock, the row is the holder's new one, while subqueries still see the time before the wait. */
const changedWhileWaiting = sql`${runs}.xmin <> (select seen.xmin from ${runs} as seen where seen.id = ${runs}.id)`;

const columns = {
  ...getTableColumns(runs),
  projectSettings: sql<Partial<ProjectSettings>>`(select settings from ${projects} as own where own.id = project_id)`,
  // Read with the lock, so that every server sees a change at once, and at the cost of no further statement.
  ownPrices: sql<OwnPrices>`(select json_object_agg(model, price) from ${prices})`,
  overBudget: sql<boolean>`exists (select from ${budgets} as own where own.project_id = ${runs}.project_id and holding)`,
  // Each of these saves a statement that would nearly always find nothing.
  mayHaveQueued: sql<boolean>`${hasRow(logQueue)} or ${changedWhileWaiting}`,
  unresumed: hasRow(requests, sql`own.resumed_at is null and own.status <> 'pending'`),
  hasQueuedDirectives: hasRow(directives, sql`own.status = 'queued'`),
  tokenInForce: sql<boolean>`(select revoked_at is null from ${tokens} as own where own.id = ${runs}.token_id) is true`,
};

const listed = (json: string | Placeholder) => sql`(select json_array_elements_text(${json}::text::json))`;

/** One lookup for each key. For `key = any(…)`, a plan that was kept from a small table reads all the project's runs. */
const idsByKey = sql`
  select (select id from ${runs} as named where named.project_id = ${sql.placeholder("projectId")} and named.key = listed.key)
  from ${listed(sql.placeholder("keys"))} as listed(key)`;

const isListed = sql`${runs.id} = any(array(${idsByKey}))`;

// Always in key order, so that two batches cannot deadlock. "No key update" lets foreign keys through meanwhile.
const lockByKey = selectStatement(columns, (select) =>
  select.from(runs).where(isListed).orderBy(runs.key).for("no key update"),
);

const lockIfFree = selectStatement(columns, (select) =>
  select.from(runs).where(isListed).for("no key update", { skipLocked: true }),
);

async function withFolds(tx: Tx, rows: Awaited<ReturnType<typeof lockByKey>>): Promise<LockedRun[]> {
  const locked: LockedRun[] = [];
  for (const row of rows) locked.push({ ...row, ...(await loadFold(tx, row)) });
  return locked;
}

export async function createRuns(tx: Tx, projectId: string, keys: string[], tokenId: string | null): Promise<void> {
  await tx.db.execute(sql`
    insert into ${runs} (project_id, key, token_id, owner_id, created_at, active_at)
    select ${projectId}::uuid, key, ${tokenId}::uuid, (select owner_id from ${tokens} where id = ${tokenId}::uuid),
      ${tx.clock.sql()}, ${tx.clock.sql()}
    from ${listed(toJson(keys))} as listed(key) order by key
    on conflict do nothing`);
}

/** Locks a project's runs by key, creating those that are new. No key may be given twice. */
export async function lockRunsByKey(tx: Tx, projectId: string, keys: string[]): Promise<LockedRun[]> {
  const { caller } = tx;
  if (!seesProject(caller, projectId)) return [];
  const lock = async () => withFolds(tx, await lockByKey(tx.db, { projectId, keys: toJson(keys) }));
  // With several keys, creating some while holding the others would take locks out of key order.
  const existing = keys.length === 1 ? await lock() : [];
  if (existing.length > 0) return existing;
  // The demo plays inside the server, with no stored token.
  await createRuns(tx, projectId, keys, caller.kind === "agent" && isId(caller.tokenId) ? caller.tokenId : null);
  return lock();
}

/** Locks those of these runs that exist and that nobody else has locked. */
export async function lockFreeRuns(tx: Tx, projectId: string, keys: string[]): Promise<LockedRun[]> {
  if (!seesProject(tx.caller, projectId)) return [];
  return withFolds(tx, await lockIfFree(tx.db, { projectId, keys: toJson(keys) }));
}

const lockById = selectStatement(columns, (select) =>
  select
    .from(runs)
    .where(eq(runs.id, sql.placeholder("id")))
    .for("no key update"),
);

export async function lockRun(tx: Tx, id: string): Promise<LockedRun | undefined> {
  const inScope = () => and(projectInScope(tx, runs.projectId), eq(runs.id, id));
  const rows = seesEveryProject(tx.caller)
    ? await lockById(tx.db, { id })
    : await tx.db.select(columns).from(runs).where(inScope()).for("no key update");
  const [run] = await withFolds(tx, rows);
  return run;
}
