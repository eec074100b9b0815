// A run belongs to its parent's owner, or else to its machine's, or else to that of the token that it began with.
import { and, eq, isNotNull, ne, or, type SQL, sql } from "drizzle-orm";
import { tokens } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Tx } from "@/lib/server/context/context";
import type { LockedRun } from "./lock";

const MAX_DEPTH = 64;

// A run from before tokens were noted goes by the token that its machine reports with.
const byMachineOrToken = sql`(
  select coalesce(host.owner_id, token.owner_id) from (select) as one
  left join ${hosts} as host on host.project_id = run.project_id and host.name = run.summary ->> 'host'
  left join ${tokens} as token on token.id = coalesce(run.token_id, host.token_id))`;

/**
 * Works out the owners of these locked runs and of all below them, and gives those that changed. A descendant that
 * another transaction holds is passed over, since waiting for it out of key order could deadlock.
 */
function updateOwners(tx: Tx, ids: string[]) {
  return rowsOf<{ id: string; ownerId: string | null }>(
    tx.db,
    sql`with recursive due(id, owner_id, depth) as (
          select run.id, coalesce(parent.owner_id, ${byMachineOrToken}), 0
          from ${runs} as run left join ${runs} as parent on parent.id = run.parent_id
          where ${amongIds(sql`run.id`, ids)}
          union all
          select run.id, coalesce(due.owner_id, ${byMachineOrToken}), due.depth + 1
          from due join ${runs} as run on run.parent_id = due.id where due.depth < ${MAX_DEPTH}::int),
        from_top as (select distinct on (id) id, owner_id from due order by id, depth desc),
        changed as (
          select run.id, from_top.owner_id from from_top join ${runs} as run on run.id = from_top.id
          where run.owner_id is distinct from from_top.owner_id for no key update of run skip locked)
        update ${runs} as run set owner_id = changed.owner_id from changed where run.id = changed.id
        returning run.id, run.owner_id as "ownerId"`,
  );
}

/** For the runs among `locked` that have just named their machine, gained a parent or been reopened. */
export async function assignOwners(tx: Tx, ids: string[], locked: LockedRun[]): Promise<void> {
  if (ids.length === 0) return;
  const changed = new Map((await updateOwners(tx, ids)).map(({ id, ownerId }) => [id, ownerId]));
  for (const run of locked) if (changed.has(run.id)) run.ownerId = changed.get(run.id) ?? null;
}

/** Work that is still open follows a machine or token to its new owner. What is over stays. Gives the runs that moved. */
export async function reassignOpenRuns(tx: Tx, projectId: string, of: { host: string } | { tokenId: string }) {
  const host = sql`${runs.summary} ->> 'host'`;
  const which: SQL =
    "host" in of
      ? sql`${host} = ${of.host}`
      : sql`(${runs.tokenId} = ${of.tokenId}::uuid or ${runs.tokenId} is null
          and ${host} in (select name from ${hosts} where token_id = ${of.tokenId}::uuid))`;
  const live = and(ne(runs.state, "finished"), or(runs.watched, eq(runs.state, "waiting")));
  const open = await tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, projectId), which, or(live, isNotNull(runs.readyAt))))
    .orderBy(runs.key)
    .for("no key update");
  const ids = open.map(({ id }) => id);
  return (await updateOwners(tx, ids)).map(({ id }) => id);
}
