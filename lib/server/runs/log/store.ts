import { createHash } from "node:crypto";
import { sql } from "drizzle-orm";
import { toJson } from "@/db/schema/base";
import { spend } from "@/db/schema/money";
import { checkpoints, findings, runs, timeSpans, verdicts } from "@/db/schema/runs";
import { recordsStatement, statement } from "@/db/statement";
import { nextDeadline } from "@/lib/core/fold/detect";
import { FOLD_VERSION, type RunFacts } from "@/lib/core/state/run-state";
import { bestSource } from "@/lib/core/state/usage";
import { findConnectable } from "@/lib/harnesses/list";
import type { Tx } from "@/lib/server/context/context";
import { isoTimestamp } from "@/lib/text/timestamp";
import { CHECKPOINTS, type FoldResult } from "./catch-up";
import { foldToStore } from "./fold-cache";
import { storeWords } from "./store-words";

const iso = (at: number | null) => (at ? isoTimestamp(at) : null);

/** Derived from the finding's key, so that it survives a refold. */
function findingId(runId: string, key: string): string {
  const hex = createHash("sha256").update(`${runId} ${key}`).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/** A subagent's key begins with its session's. Another program that the session has started reports its own cost. */
function isBilledToParent({ harness, parent }: RunFacts, key: string): boolean {
  return findConnectable(harness)?.costAtExit === true && parent !== undefined && key.startsWith(parent);
}

const CURRENT_VERSION = sql.raw(`${FOLD_VERSION}`);
const value = (name: string, type: string) => sql`${sql.placeholder(name)}::${sql.raw(type)}`;

// A statement for each run, since within a list the database would parse the fold three times.
const updateFold = sql`
  update ${runs} set
    arrivals = ${value("arrivals", "int")}, tail_at = ${value("tailAt", "float8")}, tail_seq = ${value("tailSeq", "float8")},
    fold = ${value("fold", "json")}, fold_version = ${CURRENT_VERSION}, open_span = ${value("openSpan", "json")},
    indexed_arrivals = ${value("indexedArrivals", "int")}`;
const ofRun = sql`where id = ${value("id", "uuid")}`;

/** Readers keep the last complete summary. */
const updateRunBehind = statement(sql`${updateFold}, behind = true, deadline_at = null ${ofRun}`);

const updateRun = statement(sql`${updateFold}, behind = false, deadline_at = ${value("deadlineAt", "timestamptz")},
  summary = ${value("summary", "json")}, summary_version = ${CURRENT_VERSION},
  state = ${value("state", "text")}, ready_at = ${value("readyAt", "timestamptz")}, watched = ${value("watched", "bool")},
  usage_source = ${value("usageSource", "text")}, billed_to_parent = ${value("billedToParent", "bool")},
  active_at = coalesce(${value("activeAt", "timestamptz")}, active_at),
  heard_at = coalesce(${value("heardAt", "timestamptz")}, heard_at) ${ofRun}`);

async function storeRun(tx: Tx, { run, state, summary, checkpoints: made }: FoldResult): Promise<unknown> {
  const { id, arrivals, tailAt, tailSeq } = run;
  const openSpan = state.time.span ? toJson(state.time.span) : null;
  // Cached parts may hold on to the events that they quote, so at each checkpoint they are read afresh.
  const whole = made.length > 0 || state.finish !== null || !summary;
  const folded = { id, arrivals, tailAt, tailSeq, openSpan, fold: toJson(foldToStore(tx, run, state, whole)) };
  if (!summary) return updateRunBehind(tx.db, { indexedArrivals: run.indexedArrivals, ...folded });
  return updateRun(tx.db, {
    indexedArrivals: arrivals,
    deadlineAt: iso(nextDeadline(state)),
    summary: toJson(summary),
    state: summary.state,
    readyAt: summary.review.status === "ready" ? summary.review.at : null,
    watched: state.sources.some((source) => source !== "import"),
    usageSource: bestSource(state.usage) ?? null,
    billedToParent: summary.usage.costUsd === null && isBilledToParent(state.facts, run.key),
    activeAt: iso(Math.max(state.time.until ?? 0, state.finish?.at ?? 0)),
    heardAt: iso(state.clock.quietFrom),
    ...folded,
  });
}

const insertFindings = recordsStatement(
  "id uuid, run_id uuid, position int, reason text, cause text, open bool, record json",
  (rows) => sql`insert into ${findings} (id, run_id, position, reason, cause, open, record) select * from ${rows}
    on conflict (id) do update set open = excluded.open, record = excluded.record`,
);

async function storeFindings(tx: Tx, all: FoldResult[]): Promise<void> {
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
  await insertFindings(tx.db, [...new Map(rows.map((row) => [row.id, row])).values()]);
}

const insertVerdicts = recordsStatement(
  "run_id uuid, position int, at timestamptz, verdict json",
  (rows) => sql`insert into ${verdicts} (run_id, position, at, verdict) select * from ${rows}`,
);

async function storeVerdicts(tx: Tx, all: FoldResult[]): Promise<void> {
  const rows = all.flatMap(({ run, verdicts: judged }) =>
    judged.map((row) => ({ run_id: run.id, at: row.verdict.at, ...row })),
  );
  await insertVerdicts(tx.db, rows);
}

const insertSpans = recordsStatement(
  "run_id uuid, position int, started_at timestamptz, ended_at timestamptz, part text, cause text, request uuid",
  (rows) => sql`insert into ${timeSpans} (run_id, position, started_at, ended_at, part, cause, request_id)
    select * from ${rows}`,
);

async function storeSpans(tx: Tx, all: FoldResult[]): Promise<void> {
  const rows = all.flatMap(({ run, spans }) =>
    spans.map(({ from, to, ...span }) => ({
      run_id: run.id,
      started_at: isoTimestamp(from),
      ended_at: isoTimestamp(to),
      ...span,
    })),
  );
  await insertSpans(tx.db, rows);
}

const SPEND_FIELDS = `source, at, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
  estimated_usd, is_total, period`;

const insertSpend = recordsStatement(
  `run_id uuid, position int, source text, at timestamptz, model text, "inputTokens" float8, "outputTokens" float8,
    "cacheReadTokens" float8, "cacheWriteTokens" float8, "costUsd" float8, "estimatedUsd" float8, "isTotal" bool, period int`,
  (rows) => sql`insert into ${spend} (run_id, position, ${sql.raw(SPEND_FIELDS)}) select * from ${rows}
    on conflict (run_id, position) do update
    set (${sql.raw(SPEND_FIELDS)}) = (${sql.raw(SPEND_FIELDS.replace(/\w+/g, "excluded.$&"))})`,
);

async function storeSpend(tx: Tx, all: FoldResult[]): Promise<void> {
  const rows = all.flatMap(({ run, spend: spent }) =>
    [...new Map(spent.map((row) => [row.position, row])).values()].map((row) => ({
      run_id: run.id,
      ...row,
      at: isoTimestamp(row.at),
    })),
  );
  await insertSpend(tx.db, rows);
}

const insertCheckpoint = statement(sql`
  insert into ${checkpoints} (run_id, position, at, seq, n, state)
  values (${value("id", "uuid")}, ${value("position", "int")}, ${value("at", "float8")}, ${value("seq", "float8")},
    ${value("n", "int")}, ${value("json", "json")})`);

const thinCheckpoints = statement(sql`
  delete from ${checkpoints} where run_id = ${value("id", "uuid")} and position <= ${value("upTo", "int")}
    and position % ${CHECKPOINTS.sparse}::int <> 0`);

function storeCheckpoints(tx: Tx, { run: { id }, checkpoints: states }: FoldResult): Promise<unknown>[] {
  const latest = states.at(-1);
  if (!latest) return [];
  return [
    thinCheckpoints(tx.db, { id, upTo: latest.position - CHECKPOINTS.denseSpan }),
    ...states.map(({ position, place, json }) => insertCheckpoint(tx.db, { id, position, json, ...place })),
  ];
}

/** Writes the folds of any number of runs. The statements are sent together, and take one round trip. */
export async function storeFolds(tx: Tx, all: FoldResult[]): Promise<void> {
  await Promise.all([
    ...all.flatMap((result) => [storeRun(tx, result), ...storeCheckpoints(tx, result)]),
    storeFindings(tx, all),
    storeVerdicts(tx, all),
    storeSpans(tx, all),
    storeSpend(tx, all),
    storeWords(tx, all),
  ]);
}
