import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import { records, rowsOf } from "@/db/sql";
import { recordsStatement } from "@/db/statement";
import type { Draft, LogEntry, LogPlace } from "@/lib/core/log";
import { byPlace, supersedeKey } from "@/lib/core/log";
import type { Tx } from "@/lib/server/context/context";
import { HttpError } from "@/lib/server/platform/problem";
import type { LockedRun } from "./lock";
import { afterSetBack } from "./set-back";

/** A locked run, and what this transaction has added to its log. */
export interface OpenRun {
  run: LockedRun;
  added: LogEntry[];
  /** Places of stored entries that no longer count. */
  superseded: LogPlace[];
}

/** By their keys. */
export type OpenRuns = Map<string, OpenRun>;

export function openRunOf(openRuns: OpenRuns, key: string): OpenRun {
  const open = openRuns.get(key);
  if (!open) throw new HttpError(503, "busy", `The run ${key} is being deleted. Send the same request again shortly.`);
  return open;
}

/** Leaves only the last report of each call counting. `calls` selects a `run_id` and a `key`, of runs that are locked. */
export function supersedeOlder(tx: Tx, calls: SQL): Promise<(LogPlace & { run_id: string })[]> {
  // By row address: given a join back to the log, the planner may repeat the search for every entry of the run.
  return rowsOf(
    tx.db,
    sql`update ${runLog} set superseded = true where ctid = any(array(
          select older.ctid from (${calls}) as call,
          lateral (select ctid from ${runLog} where run_id = call.run_id and supersede_key = call.key and not superseded
                   order by at desc, seq desc, n desc offset 1) as older))
        returning run_id, at, seq, n`,
  );
}

async function markSuperseded(tx: Tx, calls: { run_id: string; key: string }[], openRuns: Map<string, OpenRun>) {
  const listed = records(calls, "call", "run_id uuid, key text");
  const marked = await supersedeOlder(tx, sql`select distinct run_id, key from ${listed}`);
  for (const { run_id, ...place } of marked) {
    const open = openRuns.get(run_id);
    const fresh = open?.added.find((entry) => entry.n === place.n);
    if (fresh?.origin === "event") fresh.superseded = true;
    else open?.superseded.push(place);
  }
}

const ENTRY = `run_id uuid, id text, at float8, seq float8, n int, "receivedAt" float8, "clockOffset" float8,
  origin text, type text, key text, body json`;
const intoLog = sql`insert into ${runLog} as new
  (run_id, id, at, seq, n, received_at, clock_offset, origin, type, supersede_key, body)`;

/** For entries that can neither repeat nor replace another. */
const insertFirstEntries = recordsStatement(ENTRY, (rows) => sql`${intoLog} select * from ${rows}`);

/** `repeats`: its call was in the log before this statement. */
const insertEntries = recordsStatement<{ run_id: string; n: number; key: string | null; repeats: boolean | null }>(
  ENTRY,
  (rows) => sql`${intoLog} select * from ${rows} on conflict do nothing
    returning run_id, n, supersede_key as key, (select true from ${runLog} as old
      where old.run_id = new.run_id and old.supersede_key = new.supersede_key and not old.superseded limit 1) as repeats`,
);

function areDistinct(names: (string | null)[]): boolean {
  const given = names.filter((name) => name !== null);
  return new Set(given).size === given.length;
}

function noteAdded({ run, added }: OpenRun, entry: LogEntry): LogEntry {
  added.push(entry);
  if (byPlace(entry, { at: run.tailAt, seq: run.tailSeq, n: 0 }) > 0) [run.tailAt, run.tailSeq] = [entry.at, entry.seq];
  return entry;
}

/** Within `writeRuns`: adds entries to their runs' logs, and gives those that were not there already. */
export async function appendEntries(tx: Tx, drafts: { open: OpenRun; draft: Draft }[]): Promise<LogEntry[]> {
  if (drafts.length === 0) return [];
  const logsAreEmpty = drafts.every(({ open }) => open.run.arrivals === 0);
  const numbered = drafts.map(({ open, draft }) => ({
    open,
    // Spreads come last, since adding fields after one is many times slower.
    entry: { n: ++open.run.arrivals, ...afterSetBack(tx, open.run, draft) },
  }));
  const rows = numbered.map(({ open, entry }) => ({
    run_id: open.run.id,
    type: entry.body.type,
    key: entry.origin === "event" ? supersedeKey(entry.body) : null,
    ...entry,
  }));
  if (logsAreEmpty && areDistinct(rows.map(({ id }) => id)) && areDistinct(rows.map(({ key }) => key))) {
    await insertFirstEntries(tx.db, rows);
    return numbered.map(({ open, entry }) => noteAdded(open, entry));
  }
  const inserted = await insertEntries(tx.db, rows);
  const isNew = new Set(inserted.map((row) => `${row.run_id} ${row.n}`));
  const fresh = numbered.filter(({ open, entry }) => isNew.has(`${open.run.id} ${entry.n}`));
  for (const { open, entry } of fresh) noteAdded(open, entry);
  const seen = new Set<string>();
  const calls = inserted.flatMap(({ run_id, key, repeats }) => {
    const again = repeats || seen.has(`${run_id} ${key}`);
    seen.add(`${run_id} ${key}`);
    return key && again ? [{ run_id, key }] : [];
  });
  if (calls.length > 0) await markSuperseded(tx, calls, new Map(fresh.map(({ open }) => [open.run.id, open])));
  return fresh.map(({ entry }) => entry);
}
