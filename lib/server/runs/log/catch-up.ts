import { and, desc, eq, gt } from "drizzle-orm";
import { toJson } from "@/db/schema/base";
import { spend } from "@/db/schema/money";
import { checkpoints, findings, runWords, timeSpans, verdicts } from "@/db/schema/runs";
import { fold } from "@/lib/core/fold/fold";
import { searchableText } from "@/lib/core/fold/search-words";
import type { RunSummary } from "@/lib/core/fold/summary";
import { summarize } from "@/lib/core/fold/summary";
import type { LogEntry, LogPlace } from "@/lib/core/log";
import { byPlace } from "@/lib/core/log";
import { notesForParent } from "@/lib/core/progress/agent/descendants";
import { levelsOf } from "@/lib/core/progress/levels";
import { isLive } from "@/lib/core/state/activity";
import type { RaisedFinding } from "@/lib/core/state/findings";
import type { RunState } from "@/lib/core/state/run-state";
import { FOLD_VERSION, newRunState } from "@/lib/core/state/run-state";
import type { TimeSpan } from "@/lib/core/state/time";
import { lastRowsOf, type SpendRow } from "@/lib/core/state/usage";
import type { Verdict } from "@/lib/protocol/runs";
import type { Tx } from "@/lib/server/context/context";
import { eachInTurns } from "@/lib/server/platform/scheduler";
import { priceStamp, pricesWith } from "@/lib/server/price-lookup/price-of";
import { canonicalJson } from "@/lib/values/json";
import { comparePlace, readEntries } from "../entries";
import type { OpenRun } from "./append";
import type { LockedRun } from "./lock";
import { changedReasons } from "./rejudge";

/** The most that one transaction refolds, so that a long refold never holds the run, or the embedded database. */
const REFOLD_SLICE = 250;

/** Late events are mostly a little late, so checkpoints are dense near the end of the log and sparse before. */
export const CHECKPOINTS = { dense: 16, denseSpan: 64, sparse: 512 } as const;

export interface FoldResult {
  run: LockedRun;
  /** What the stored state said before this fold, which changes it in place. */
  before: {
    parent: string | undefined;
    editedAt: number;
    lateEdit: number;
    digest: string | undefined;
    live: boolean;
    checkKeys: string[];
  };
  state: RunState;
  /** The fold has not reached the end of the log, and so has no summary yet. */
  behind: boolean;
  summary: RunSummary | null;
  /** The run's summary is from an older version of the fold. */
  rebuilding: boolean;
  /** An event came in this transaction that is not an import. */
  heard: boolean;
  findings: RaisedFinding[];
  verdicts: { position: number; verdict: Verdict }[];
  checkpoints: { position: number; place: LogPlace | null; json: string }[];
  spans: (TimeSpan & { position: number })[];
  spend: SpendRow[];
  /** For the search index: text, and the requests that opened or closed. */
  texts: string[];
  requestIds: string[];
}

/** Goes back to the last checkpoint before `place`, or to the start, and drops what was folded after it. */
async function rewind(tx: Tx, run: LockedRun, place: LogPlace | null): Promise<RunState> {
  const [checkpoint] = place
    ? await tx.db
        .select({ state: checkpoints.state })
        .from(checkpoints)
        .where(and(eq(checkpoints.runId, run.id), comparePlace(checkpoints, "<", place)))
        .orderBy(desc(checkpoints.position))
        .limit(1)
    : [];
  const state = checkpoint?.state ?? newRunState();
  for (const table of [checkpoints, findings, verdicts, timeSpans, spend]) {
    await tx.db.delete(table).where(and(eq(table.runId, run.id), gt(table.position, state.position)));
  }
  return state;
}

async function startingPoint(tx: Tx, { run, added, superseded }: OpenRun) {
  const [earliest] = [...added, ...superseded].sort(byPlace);
  if (run.arrivals > added.length && (!run.fold || run.foldVersion !== FOLD_VERSION)) {
    await tx.db.delete(runWords).where(eq(runWords.runId, run.id));
    run.indexedArrivals = 0;
    return { state: await rewind(tx, run, null), inOrder: false };
  }
  const state = run.fold ?? newRunState();
  if (state.priceStamp !== priceStamp(run.ownPrices, state))
    return { state: await rewind(tx, run, null), inOrder: false };
  const { levels = null, reported } = state.progress;
  if (reported.length > 0 && canonicalJson(levels) !== canonicalJson(levelsOf(run.projectSettings) ?? null))
    return { state: await rewind(tx, run, null), inOrder: false };
  const changed = changedReasons(state.warnOnly, run.projectSettings.warnOnly);
  // The second case is a finding that was raised while the setting was being changed.
  if (
    changed.length > 0 &&
    (run.summaryVersion !== FOLD_VERSION || state.open.some(({ reason }) => changed.includes(reason)))
  )
    return { state: await rewind(tx, run, null), inOrder: false };
  const late = earliest && state.place && byPlace(earliest, state.place) <= 0;
  return late ? { state: await rewind(tx, run, earliest), inOrder: false } : { state, inOrder: !run.behind };
}

type Rows = Pick<FoldResult, "findings" | "verdicts" | "checkpoints" | "spans" | "spend" | "texts" | "requestIds">;

async function foldAll(state: RunState, entries: LogEntry[], run: LockedRun): Promise<Rows> {
  const priceOf = pricesWith(run.ownPrices);
  const out: Rows = { findings: [], verdicts: [], checkpoints: [], spans: [], spend: [], texts: [], requestIds: [] };
  const denseFrom = state.position + entries.length - CHECKPOINTS.denseSpan;
  // A large batch is a backlog, whose next batch would replace any dense checkpoints, so it gets just one.
  const dense = entries.length > CHECKPOINTS.denseSpan ? CHECKPOINTS.denseSpan : CHECKPOINTS.dense;
  await eachInTurns(entries, (entry) => {
    const { step, verdict, cleared, spans, spend: spent } = fold(state, entry, priceOf);
    if (spent) out.spend.push(spent);
    const { position } = state;
    out.findings.push(...cleared);
    out.spans.push(...spans.map((span) => ({ ...span, position })));
    if (entry.n > run.indexedArrivals) {
      out.texts.push(searchableText(entry, step, verdict));
      if (entry.origin === "server" && "request" in entry.body) out.requestIds.push(entry.body.request);
    }
    if (verdict) out.verdicts.push({ position, verdict });
    if (position > dense && position % (position > denseFrom ? dense : CHECKPOINTS.sparse) === 0) {
      out.checkpoints.push({ position, place: state.place, json: toJson(state) });
    }
  });
  out.findings.push(...state.open);
  return out;
}

/** Folds what the run's stored state has not seen. Events that came in order are not read back. */
export async function catchUp(tx: Tx, open: OpenRun): Promise<FoldResult> {
  const { run, added } = open;
  const current = run.foldVersion === FOLD_VERSION ? run.fold : null;
  const before = {
    parent: current?.facts.parent,
    editedAt: current?.lastEdit?.at ?? 0,
    lateEdit: current?.arrivals.lateEdit ?? 0,
    digest: current?.finish?.digest,
    checkKeys: current && run.parentId ? notesForParent(current.progress, run.id).map(({ key }) => key) : [],
    live: current !== null && isLive(current),
  };
  const { state, inOrder } = await startingPoint(tx, open);
  state.progress.levels = levelsOf(run.projectSettings);
  state.warnOnly = run.projectSettings.warnOnly;
  const entries = inOrder
    ? added.toSorted(byPlace)
    : await readEntries(tx, run.id, { after: state.place, limit: REFOLD_SLICE });
  const behind = !inOrder && entries.length === REFOLD_SLICE;
  const heard = added.some((entry) => entry.origin === "event" && entry.body.source !== "import");
  const rebuilding = run.summary !== null && run.summaryVersion !== FOLD_VERSION;
  const restored = inOrder ? [] : lastRowsOf(state.usage);
  const rows = await foldAll(state, entries, run);
  rows.spend.unshift(...restored);
  state.priceStamp = priceStamp(run.ownPrices, state);
  return { run, before, state, behind, heard, rebuilding, summary: behind ? null : summarize(state), ...rows };
}
