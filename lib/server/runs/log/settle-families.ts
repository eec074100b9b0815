// Senders who share a transaction do not share what follows it: a parent that is locked, a long refold or a fold that
// throws holds up only its own family.

import { sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { groupBy } from "@/lib/values/group-by";
import { settleAfter } from "./settle";

/** Gives a function from each of these runs to its topmost ancestor, or to itself. */
async function readRoots(tx: Tx, ids: string[]): Promise<(id: string) => string> {
  const rows = await rowsOf<{ id: string; root: string }>(
    tx.db,
    sql`with recursive line(id, root, above) as (
          select id, id, parent_id from ${runs} where ${amongIds(runs.id, ids)} and ${projectInScope(tx, runs.projectId)}
          union select id, above, (select parent_id from ${runs} as up where up.id = above) from line where above is not null)
        select id, root from line where above is null`,
  );
  const roots = new Map(rows.map(({ id, root }) => [id, root]));
  return (id) => roots.get(id) ?? id;
}

/** Settles the families of these runs. */
export type SettleFamilies = (ctx: Context, runIds: string[]) => Promise<unknown>;

/**
 * Takes over the runs that a transaction leaves unsettled, once it has folded `written`. Call the result after the
 * commit. Each family is settled once, however many ask, and the sweep does those that nobody asks for.
 */
export async function takeUnsettled(tx: Tx, written: string[]): Promise<SettleFamilies> {
  const unsettled = [...tx.unsettledRuns];
  if (unsettled.length === 0) return async () => {};
  tx.unsettledRuns.clear();
  const rootOf = await readRoots(tx, [...written, ...unsettled]);
  const families = groupBy(unsettled, rootOf);
  const settling = new Map<string, Promise<void>>();
  return (ctx, runIds) => {
    const own = new Set(runIds.map(rootOf));
    const wanted = [...families].filter(([root]) => own.has(root));
    for (const [root, ids] of wanted)
      settling.set(root, settling.get(root) ?? settleAfter(ctx, (ctx) => ctx.settleRuns(ids)));
    return Promise.all(wanted.map(([root]) => settling.get(root)));
  };
}
