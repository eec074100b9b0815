import { sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import { records, rowsOf } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { byPlace, type LogEntry, type LogPlace, supersedeKey } from "@/lib/diagnosis/log";
import type { LockedRun } from "./lock";
import { supersedeOlder } from "./supersede";

/** A locked run, and what this transaction has added to its log. */
export interface Advance {
  run: LockedRun;
  added: LogEntry[];
  /** Places of stored entries that no longer count. */
  superseded: LogPlace[];
}

export const advanceOf = (run: LockedRun): Advance => ({ run, added: [], superseded: [] });

type Unnumbered<E> = E extends unknown ? Omit<E, "n"> : never;
export type Draft = Unnumbered<LogEntry>;

async function markSuperseded(tx: Tx, calls: { run_id: string; key: string }[], advances: Map<string, Advance>) {
  const listed = records(calls, "call", "run_id uuid, key text");
  const marked = await supersedeOlder(tx, sql`select distinct run_id, key from ${listed}`);
  for (const { run_id, ...place } of marked) {
    const advance = advances.get(run_id);
    const fresh = advance?.added.find((entry) => entry.n === place.n);
    if (fresh?.origin === "event") fresh.superseded = true;
    else advance?.superseded.push(place);
  }
}

/** Adds entries to their runs' logs, and gives those that were not there already. */
export async function appendEntries(tx: Tx, drafts: { advance: Advance; draft: Draft }[]): Promise<LogEntry[]> {
  if (drafts.length === 0) return [];
  // Spreads come last, since adding fields after one is many times slower.
  const numbered = drafts.map(({ advance, draft }) => ({ advance, entry: { n: ++advance.run.arrivals, ...draft } }));
  const rows = numbered.map(({ advance, entry }) => ({
    run_id: advance.run.id,
    type: entry.body.type,
    key: entry.origin === "event" ? supersedeKey(entry.body) : null,
    ...entry,
  }));
  const columns = `run_id uuid, id text, at float8, seq float8, n int, "receivedAt" float8, origin text, type text, key text, body json`;
  const inserted = await rowsOf<{ run_id: string; n: number }>(
    tx,
    sql`insert into ${runLog} (run_id, id, at, seq, n, received_at, origin, type, supersede_key, body)
        select * from ${records(rows, "entry", columns)} on conflict do nothing returning run_id, n`,
  );
  const isNew = new Set(inserted.map((row) => `${row.run_id} ${row.n}`));
  const fresh = numbered.filter(({ advance, entry }) => isNew.has(`${advance.run.id} ${entry.n}`));
  for (const { advance, entry } of fresh) {
    const { run } = advance;
    advance.added.push(entry);
    if (byPlace(entry, { at: run.tailAt, seq: run.tailSeq, n: 0 }) > 0)
      [run.tailAt, run.tailSeq] = [entry.at, entry.seq];
  }
  const calls = rows.flatMap(({ run_id, key, n }) => (key && isNew.has(`${run_id} ${n}`) ? [{ run_id, key }] : []));
  if (calls.length > 0) await markSuperseded(tx, calls, new Map(fresh.map(({ advance }) => [advance.run.id, advance])));
  return fresh.map(({ entry }) => entry);
}
