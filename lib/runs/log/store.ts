import { createHash } from "node:crypto";
import { sql } from "drizzle-orm";
import { checkpoints, findings, runs, timeSpans, verdicts } from "@/db/schema/runs";
import { records } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { nextDeadline } from "@/lib/diagnosis/clock";
import { FOLD_VERSION } from "@/lib/diagnosis/state";
import type { RunSummary } from "@/lib/diagnosis/summary";
import { CHECKPOINTS, type Folded } from "./catch-up";
import { storeWords } from "./store-words";

/** A fold that has reached the end of its log has a summary for readers. */
export type Published = Folded & { summary: RunSummary | null };

const iso = (at: number | null) => (at ? new Date(at).toISOString() : null);

/** Derived from the finding's key, so that it survives a refold. */
function findingId(runId: string, key: string): string {
  const hex = createHash("sha256").update(`${runId} ${key}`).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

async function storeRuns(tx: Tx, all: Published[]): Promise<void> {
  const rows = all.map(({ run, state, behind, summary }) => ({
    id: run.id,
    arrivals: run.arrivals,
    tail_at: run.tailAt,
    tail_seq: run.tailSeq,
    fold: state,
    behind,
    indexed_arrivals: behind ? run.indexedArrivals : run.arrivals,
    open_span: state.time.span,
    deadline_at: summary && iso(nextDeadline(state)),
    ...(summary && {
      summary,
      state: summary.state,
      watched: state.sources.some((source) => source !== "import"),
      active_at: iso(Math.max(state.time.until ?? 0, state.finish?.at ?? 0)),
      heard_at: iso(state.clock.quietFrom),
    }),
  }));
  const columns = `id uuid, arrivals int, tail_at float8, tail_seq float8, fold json, behind bool, deadline_at timestamptz,
    summary json, state text, watched bool, active_at timestamptz, heard_at timestamptz, indexed_arrivals int, open_span json`;
  await tx.execute(sql`
    update ${runs} as run set
      arrivals = new.arrivals, tail_at = new.tail_at, tail_seq = new.tail_seq,
      fold = new.fold, fold_version = ${FOLD_VERSION}::int, behind = new.behind, deadline_at = new.deadline_at,
      indexed_arrivals = new.indexed_arrivals, open_span = new.open_span,
      summary = coalesce(new.summary, run.summary),
      summary_version = case when new.behind then run.summary_version else ${FOLD_VERSION}::int end,
      state = coalesce(new.state, run.state), watched = coalesce(new.watched, run.watched),
      active_at = coalesce(new.active_at, run.active_at), heard_at = coalesce(new.heard_at, run.heard_at)
    from ${records(rows, "new", columns)} where run.id = new.id`);
}

async function storeFindings(tx: Tx, all: Folded[]): Promise<void> {
  const rows = all.flatMap(({ run, findings: touched }) =>
    touched.map((record) => {
      const { position, reason, cause } = record;
      return {
        id: findingId(run.id, record.key),
        run_id: run.id,
        position,
        reason,
        cause,
        open: !record.cleared,
        record,
      };
    }),
  );
  if (rows.length === 0) return;
  const latest = [...new Map(rows.map((row) => [row.id, row])).values()];
  const columns = "id uuid, run_id uuid, position int, reason text, cause text, open bool, record json";
  await tx.execute(sql`
    insert into ${findings} (id, run_id, position, reason, cause, open, record)
    select * from ${records(latest, "finding", columns)}
    on conflict (id) do update set open = excluded.open, record = excluded.record`);
}

async function storeVerdicts(tx: Tx, all: Folded[]): Promise<void> {
  const rows = all.flatMap(({ run, verdicts: judged }) =>
    judged.map((row) => ({ run_id: run.id, at: row.verdict.at, ...row })),
  );
  if (rows.length === 0) return;
  await tx.execute(sql`
    insert into ${verdicts} (run_id, position, at, verdict)
    select * from ${records(rows, "row", "run_id uuid, position int, at timestamptz, verdict json")}`);
}

async function storeSpans(tx: Tx, all: Folded[]): Promise<void> {
  const rows = all.flatMap(({ run, spans }) =>
    spans.map(({ from, to, ...span }) => ({
      run_id: run.id,
      started_at: new Date(from),
      ended_at: new Date(to),
      ...span,
    })),
  );
  if (rows.length === 0) return;
  const columns =
    "run_id uuid, position int, started_at timestamptz, ended_at timestamptz, part text, cause text, request uuid";
  await tx.execute(sql`
    insert into ${timeSpans} (run_id, position, started_at, ended_at, part, cause, request_id)
    select * from ${records(rows, "row", columns)}`);
}

async function storeCheckpoints(tx: Tx, all: Folded[]): Promise<void> {
  const rows = all.flatMap(({ run, checkpoints: states }) =>
    states.map(({ position, place, json }) => ({ run_id: run.id, position, ...place, state: json })),
  );
  if (rows.length === 0) return;
  const columns = "run_id uuid, position int, at float8, seq float8, n int, state text";
  await tx.execute(sql`
    with added as (
      insert into ${checkpoints} (run_id, position, at, seq, n, state)
      select run_id, position, at, seq, n, state::json from ${records(rows, "row", columns)} returning run_id, position)
    delete from ${checkpoints} as old
    using (select run_id, max(position) as position from added group by run_id) as latest
    where old.run_id = latest.run_id and old.position % ${CHECKPOINTS.sparse}::int <> 0
      and old.position <= latest.position - ${CHECKPOINTS.denseSpan}::int`);
}

/** Writes the folds of any number of runs, in a few statements. */
export async function storeFolds(tx: Tx, all: Published[]): Promise<void> {
  await storeRuns(tx, all);
  await storeFindings(tx, all);
  await storeVerdicts(tx, all);
  await storeSpans(tx, all);
  await storeWords(tx, all);
  await storeCheckpoints(tx, all);
}
