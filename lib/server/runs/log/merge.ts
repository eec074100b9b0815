import { type SQL, sql } from "drizzle-orm";
import { dismissals, runLog, runs } from "@/db/schema/runs";
import { formerRuns } from "@/db/schema/traces";
import { amongIds, records, rowsOf } from "@/db/sql";
import { copyUses } from "@/lib/server/attachments/uses";
import type { Tx } from "@/lib/server/context/context";
import { runChangedTopic } from "../change-topic";
import type { OpenRun, OpenRuns } from "./append";
import { supersedeOlder } from "./append";

/** Entries that belong in another run: those whose id starts with `prefix`, which may be empty. */
export interface Move {
  from: OpenRun;
  to: OpenRun;
  prefix: string;
}

/** Moves the rows of other folders' tables. It is given a relation `move(source, target)` of runs' ids. */
type HandOver = (merged: SQL) => Promise<void>;

const listed = (moves: Move[]) =>
  records(
    moves.map(({ from, to, prefix }) => ({ source: from.run.id, target: to.run.id, prefix, base: to.run.arrivals })),
    "move",
    "source uuid, target uuid, prefix text, base int",
  );

/** Makes the fold go back to before `at` and read the log from there. */
function refoldFrom(open: OpenRun, at: number): void {
  open.run.behind = true;
  open.superseded.push({ at, seq: -Number.MAX_VALUE, n: 0 });
}

/** The entries never pass through this process, so a long run costs no memory. */
async function moveEntries(tx: Tx, moves: Move[], list: SQL): Promise<void> {
  const moved = await rowsOf<{ source: string; target: string; first: number; last: number; n: number }>(
    tx.db,
    // The source's clock and close entries stay behind, or they would mark the target as silent or closed.
    sql`with taken as (
          delete from ${runLog} as log using ${list}
          where log.run_id = move.source and starts_with(log.id, move.prefix)
            and (log.origin = 'event' or log.type not in ('clock', 'run.closed'))
          returning log.*, move.target, move.base),
        numbered as (
          select *, (base + row_number() over (partition by target order by n))::int as new_n from taken),
        added as (
          insert into ${runLog} (run_id, id, at, seq, n, received_at, clock_offset, origin, type, supersede_key, superseded, body)
          select target, id, at, seq, new_n, received_at, clock_offset, origin, type, supersede_key, superseded, body from numbered
          on conflict do nothing)
        select run_id as source, target, min(at) as first, max(at) as last, max(new_n) as n
        from numbered group by run_id, target`,
  );
  const byPair = new Map(moves.map((move) => [`${move.from.run.id} ${move.to.run.id}`, move]));
  for (const { source, target, first, last, n } of moved) {
    const move = byPair.get(`${source} ${target}`);
    if (!move) continue;
    const { run } = move.to;
    run.arrivals = Math.max(run.arrivals, n);
    if (last > run.tailAt) [run.tailAt, run.tailSeq] = [last, 0];
    refoldFrom(move.from, first);
    refoldFrom(move.to, first);
  }
}

/** Both runs may have been told of the same call. */
async function supersedeRepeats(tx: Tx, moves: Move[], list: SQL): Promise<void> {
  const marked = await supersedeOlder(
    tx,
    sql`select distinct moved.run_id, moved.supersede_key as key from ${list}
        join ${runLog} as moved on moved.run_id = move.target and moved.n > move.base
        where moved.supersede_key is not null and not moved.superseded`,
  );
  const targets = new Map(moves.map(({ to }) => [to.run.id, to]));
  for (const { run_id, at } of marked) {
    const target = targets.get(run_id);
    if (target) refoldFrom(target, at);
  }
}

/** Hands over all that points at these runs, and leaves their ids to lead to the runs that they joined. */
async function dissolve(tx: Tx, moves: Move[], handOver: HandOver): Promise<void> {
  const move = listed(moves);
  await handOver(move);
  await tx.db.execute(sql`
    with dismissed as (
      insert into ${dismissals} (run_id, reason, cause)
      select move.target, reason, cause from ${dismissals} join ${move} on run_id = move.source on conflict do nothing),
    adopted as (update ${runs} set parent_id = nullif(move.target, id) from ${move} where parent_id = move.source),
    forwarded as (update ${formerRuns} set run_id = move.target from ${move} where run_id = move.source)
    insert into ${formerRuns} (id, run_id) select source, target from ${move}`);
  const ids = moves.map(({ from }) => from.run.id);
  await tx.db.delete(runs).where(amongIds(runs.id, ids));
  for (const { from, to } of moves) {
    const { projectId, id: runId, parentId } = from.run;
    tx.announce(runChangedTopic({ projectId, runId, parentId, kind: "status", mergedInto: to.run.id }));
  }
}

/**
 * Within `writeRuns`: moves entries between runs. A run that is left with no events and no requests is dissolved and
 * taken out of `openRuns`, unless its key is among those `inUse`.
 */
export async function mergeRuns(
  tx: Tx,
  openRuns: OpenRuns,
  moves: Move[],
  inUse: ReadonlySet<string>,
  handOver: HandOver,
): Promise<void> {
  if (moves.length === 0) return;
  // Requests may move with the entries.
  for (const { from, to } of moves) to.run.unresumed ||= from.run.unresumed;
  // Listed before the move, while `base` is still the last number that each target had given out.
  const list = listed(moves);
  await moveEntries(tx, moves, list);
  await supersedeRepeats(tx, moves, list);
  await copyUses(tx, list);
  const kept = await rowsOf<{ source: string }>(
    tx.db,
    sql`select source from ${list}
        where exists (select from ${runLog} where run_id = move.source and type not in ('clock', 'run.closed'))`,
  );
  const keptIds = new Set(kept.map(({ source }) => source));
  const empty = moves.filter(({ from: { run } }) => !keptIds.has(run.id) && !inUse.has(run.key));
  const bySource = new Map(empty.map((move) => [move.from, move]));
  if (bySource.size > 0) await dissolve(tx, [...bySource.values()], handOver);
  for (const { run } of bySource.keys()) openRuns.delete(run.key);
}
